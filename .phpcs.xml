<?xml version="1.0"?>
<ruleset name="Queuescope">
    <file>resources/bridge</file>
    <file>tests</file>
    <arg name="extensions" value="php"/>
    <rule ref="PSR12"/>
</ruleset>
