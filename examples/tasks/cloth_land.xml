<!-- Two hands hold a cloth by its corners, and must lay it flat on the mark: first its free edge on
     the far side, and then the rest. -->
<task version="1" name="Laying a tablecloth">
  <scene file="../scenes/tablecloth.xml"/>
  <horizon duration="2"/>

  <variable entries="left.offset,right.offset" knots="7"
            lower="-0.3 -0.3 -0.5  -0.3 -0.3 -0.5" upper="1 0.3 0.2  1 0.3 0.2"/>

  <cost name="free corners" entries="sheet.pos[42],sheet.pos[0]" start="1"
        target="0.3732 0.3732 0.003  0.5732 0.0268 0.003"/>
  <cost name="held corners" entries="sheet.pos[48],sheet.pos[6]" start="1.7"
        target="0.0268 0.1732 0.003  0.2268 -0.1732 0.003" weight="3"/>
  <cost name="middle" entries="sheet.com" start="1.7" target="0.3 0.1 0.003" weight="6"/>
  <cost name="no jump" entries="left.offset,right.offset" at="0" weight="0.5"/>
  <cost name="calm hands" entries="left.offset,right.offset" derivative="1" weight="5e-4"/>

  <search iterations="130"/>
</task>
