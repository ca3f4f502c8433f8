<?xml version="1.0" encoding="UTF-8"?>
<!-- A Fast DDS profile that talks to this host alone: shared memory for data, loopback UDP for discovery.
     gait_pd's nodes apply it themselves. Give it to a camera driver in FASTRTPS_DEFAULT_PROFILES_FILE. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>memory</transport_id>
      <type>SHM</type>
      <!-- Raw images overflow the default of 512 kB. -->
      <segment_size>67108864</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
      <!-- How many ROS processes on this host can be found. -->
      <maxInitialPeersRange>100</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="gait_pd" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <builtin>
        <!-- Naming a unicast locator turns multicast off. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
