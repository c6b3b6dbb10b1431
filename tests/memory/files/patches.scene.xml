<pullback version="1">
  <include file="sap.scene.xml"/>
  <sap contact="hydroelastic" resolution="2"/>
</pullback>
