<?xml version="1.0" encoding="UTF-8"?>
<event_type name="Bin">
  <block name="feeds" repeat="100">
    <field name="islandId" type="Integer" min="16301" max="16305"/>
    <field name="islandName" type="ComplexType" quotes="true">
      <attribute type="String" value="Island0"/>
      <attribute type="Integer" min="1" max="5"/>
    </field>
    <field name="timestamp" type="Date" quotes="true" format="yyyy-MM-dd'T'HH:mm:ss'Z'"/>
    <field name="temperature" type="Integer" min="0" max="110"/>
    <field name="blocked" type="Integer" min="0" max="1"/>
    <field name="low1" type="Integer" min="0" max="1"/>
    <field name="low2" type="Integer" min="0" max="1"/>
    <field name="low3" type="Integer" min="0" max="1"/>
    <field name="high1" type="Integer" min="0" max="1"/>
    <field name="high2" type="Integer" min="0" max="1"/>
    <field name="high3" type="Integer" min="0" max="1"/>
  </block>
</event_type>
