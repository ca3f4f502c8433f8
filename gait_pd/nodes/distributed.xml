<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile of a graph that is shared between machines, unless FASTRTPS_DEFAULT_PROFILES_FILE is set. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>memory</transport_id>
      <type>SHM</type>
      <segment_size>67108864</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="gait_pd" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
    </rtps>
  </participant>
  <publisher profile_name="gait_pd_writer" is_default_profile="true">
    <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
    <times>
      <!-- A lost packet holds up its topic until the next heartbeat, which by default is 3 s away. -->
      <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
    </times>
  </publisher>
</profiles>
