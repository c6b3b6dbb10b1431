<!-- Each format of meshes, and each mesher. -->
<pullback version="1">
  <option timestep="0.001" substeps="1"/>
  <fem young="1e3"><mesh file="corner.msh"/><paint part="inside" density="9"/><skin file="corner.ply"/></fem>
  <fem material="muscle"><mesh file="corner.vtk"/><values of="young" file="young.npy"/></fem>
  <truss integrator="implicit"><mesh file="corner.vtu"/></truss>
  <fem integrator="static" solver="pcg"><mesh file="corner.node"/><pin side="-z"/></fem>
  <fem young="1e3" spacing="0.7"><shape size="0.6"/></fem>
  <fem young="1e3" plane="xz" spacing="1">
    <polygon points="0 0  2 0  2 2  0 2"><hole name="bore" points="0.7 0.7  1.3 0.7  1 1.3"/></polygon>
  </fem>
  <coupling pair="fem fem" enabled="false"/>
</pullback>
