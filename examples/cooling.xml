<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up plant: two pumps share a tank, a power supply and a two-out-of-three trigger. -->
<opsa-mef>
  <define-fault-tree name="Cooling">
    <define-gate name="NoCooling">
      <label>No water reaches the heat exchanger</label>
      <or>
        <basic-event name="TankEmpty"/>
        <gate name="NoSignal"/>
        <and>
          <gate name="TrainA"/>
          <gate name="TrainB"/>
        </and>
      </or>
    </define-gate>
    <define-gate name="NoSignal">
      <label>Two of the three sensors miss the rise in temperature</label>
      <atleast min="2">
        <basic-event name="Sensor1"/>
        <basic-event name="Sensor2"/>
        <basic-event name="Sensor3"/>
      </atleast>
    </define-gate>
    <define-gate name="TrainA">
      <label>Train A delivers nothing</label>
      <or>
        <basic-event name="PumpA"/>
        <basic-event name="ValveA"/>
        <gate name="NoPower"/>
      </or>
    </define-gate>
    <define-gate name="TrainB">
      <label>Train B delivers nothing</label>
      <or>
        <basic-event name="PumpB"/>
        <basic-event name="ValveB"/>
        <gate name="NoPower"/>
        <house-event name="Maintenance"/>
      </or>
    </define-gate>
    <define-gate name="NoPower">
      <label>The pumps have no power</label>
      <and>
        <basic-event name="Grid"/>
        <basic-event name="Diesel"/>
      </and>
    </define-gate>
  </define-fault-tree>
  <model-data>
    <define-house-event name="Maintenance">
      <label>Train B is shut down for maintenance</label>
      <constant value="false"/>
    </define-house-event>
    <define-basic-event name="TankEmpty">
      <label>The tank is empty</label>
      <float value="1e-5"/>
    </define-basic-event>
    <define-basic-event name="Sensor1">
      <label>Sensor 1 is stuck</label>
      <float value="0.01"/>
    </define-basic-event>
    <define-basic-event name="Sensor2">
      <label>Sensor 2 is stuck</label>
      <float value="0.01"/>
    </define-basic-event>
    <define-basic-event name="Sensor3">
      <label>Sensor 3 is stuck</label>
      <float value="0.01"/>
    </define-basic-event>
    <define-basic-event name="PumpA">
      <label>Pump A does not start</label>
      <float value="0.02"/>
    </define-basic-event>
    <define-basic-event name="ValveA">
      <label>Valve A stays shut</label>
      <float value="0.005"/>
    </define-basic-event>
    <define-basic-event name="PumpB">
      <label>Pump B does not start</label>
      <float value="0.02"/>
    </define-basic-event>
    <define-basic-event name="ValveB">
      <label>Valve B stays shut</label>
      <float value="0.005"/>
    </define-basic-event>
    <define-basic-event name="Grid">
      <label>The grid is down</label>
      <float value="0.01"/>
    </define-basic-event>
    <define-basic-event name="Diesel">
      <label>The diesel generator does not start</label>
      <float value="0.05"/>
    </define-basic-event>
  </model-data>
</opsa-mef>
