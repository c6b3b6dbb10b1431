<pullback version="1">
  <extends file="cart.xml"/>
  <set entries="body_mass[cart]" value="3"/>
</pullback>
