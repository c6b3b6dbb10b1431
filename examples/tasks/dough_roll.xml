<!-- The pin starts at rest on the lump, and has one second to roll it into the sheet. -->
<task version="1" name="Rolling out dough">
  <scene file="../scenes/dough.xml"/>
  <horizon duration="1"/>

  <variable entries="roller.vel[x]" knots="11" lower="-0.6" upper="0.6"/>
  <variable entries="roller.vel[z]" knots="11" lower="-0.3" upper="0.3"/>
  <variable entries="roller.angvel[y]" knots="11" lower="-24" upper="24"/>

  <cost name="shape" entries="sheet.density" final="true"/>
  <cost name="above the board" entries="roller.pos[z]" lower="0.04" weight="1e4"/>

  <search iterations="30"/>
</task>
