<opsa-mef>
  <define-fault-tree name="T">
    <define-gate name="top">
      <nand>
        <xor><basic-event name="a"/><event name="c.g" type="gate"/></xor>
        <cardinality min="1" max="1"><basic-event name="a"/><basic-event name="b"/></cardinality>
        <imply><not><basic-event name="b"/></not><constant value="false"/></imply>
      </nand>
    </define-gate>
    <define-component name="c" role="private">
      <define-gate name="g"><iff><basic-event name="a"/><basic-event name="d"/></iff></define-gate>
    </define-component>
  </define-fault-tree>
  <model-data>
    <define-parameter name="rate" unit="hours-1"><mul><int value="2"/><float value="1e-6"/></mul></define-parameter>
    <define-basic-event name="a"><exponential><parameter name="rate"/><system-mission-time/></exponential></define-basic-event>
    <define-basic-event name="b"><beta-deviate><int value="1"/><pi/></beta-deviate></define-basic-event>
    <define-basic-event name="d"/>
  </model-data>
</opsa-mef>
