<pullback version="1">
  <extends file="cart.xml"/>
  <set field="body_mass[cart]" value="3"/>
</pullback>
