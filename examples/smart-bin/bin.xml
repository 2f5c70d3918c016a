<?xml version="1.0" encoding="UTF-8"?>
<!-- One bin that fills up in 20 readings and is emptied, five times over. A rule's weight counts readings. -->
<event_type name="Bin">
  <block name="feeds" repeat="100">
    <field name="islandId" type="Integer" value="1"/>
    <field name="islandName" type="String" quotes="true" value="Market"/>
    <field name="timestamp" type="Date" quotes="true" format="yyyy-MM-dd'T'HH:mm:ss'Z'"
      begin="2024-06-01T06:00:00Z" end="2025-06-01T06:00:00Z" step="30" unit="MINUTE"/>
    <field name="temperature" type="Integer" min="14" max="38"/>
    <field name="blocked" type="Integer" custom_behaviour="jams"/>
    <field name="low1" type="Integer" custom_behaviour="early"/>
    <field name="low2" type="Integer" custom_behaviour="early"/>
    <field name="low3" type="Integer" custom_behaviour="early"/>
    <field name="high1" type="Integer" custom_behaviour="late"/>
    <field name="high2" type="Integer" custom_behaviour="late"/>
    <field name="high3" type="Integer" custom_behaviour="late"/>
  </block>

  <!-- A sensor is clear, then flickers as rubbish reaches it, then stays covered. -->
  <custom_conditions name="early" simulations="5">
    <rules>
      <rule weight="2" value="0"/>
      <rule weight="3" min="0" max="1"/>
      <rule weight="0" value="1"/>
    </rules>
  </custom_conditions>
  <custom_conditions name="late" simulations="5">
    <rules>
      <rule weight="8" value="0"/>
      <rule weight="6" min="0" max="1"/>
      <rule weight="0" value="1"/>
    </rules>
  </custom_conditions>
  <custom_conditions name="jams" simulations="5">
    <rules>
      <rule weight="17" value="0"/>
      <rule weight="0" min="0" max="1"/>
    </rules>
  </custom_conditions>
</event_type>
