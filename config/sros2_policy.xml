<?xml version="1.0" encoding="UTF-8"?>
<!-- Who may do what in a graph that spans machines; docs/security.md shows how to apply it.
     Only the camera enclave can read images. Change /gait_pd if you change the namespace. -->
<policy version="0.2.0">
  <enclaves>
    <!-- A machine with a camera: the camera, pose and viewer nodes. -->
    <enclave path="/gait_pd/camera">
      <profiles>
        <profile ns="/gait_pd" node="camera">
          <topics publish="ALLOW" subscribe="ALLOW">
            <topic>*/image_raw</topic>
            <topic>*/camera_info</topic>
            <topic>*/keypoints</topic>
            <topic>*/overlay</topic>
            <topic>odom</topic>
            <topic>progress</topic>
            <topic>/parameter_events</topic>
          </topics>
          <topics publish="ALLOW">
            <topic>*/silhouette</topic>
            <topic>markers</topic>
            <topic>*/transition_event</topic>
            <topic>/diagnostics</topic>
            <topic>/rosout</topic>
          </topics>
          <topics subscribe="ALLOW">
            <topic>session</topic>
            <topic>steps</topic>
            <topic>/clock</topic>
          </topics>
          <services reply="ALLOW">
            <service>camera/*</service>
            <service>pose_*/*</service>
            <service>viewer/*</service>
          </services>
        </profile>
      </profiles>
    </enclave>

    <!-- The machine that analyses: the recovery, steps, classifier, assessment and recorder nodes. -->
    <enclave path="/gait_pd/analysis">
      <profiles>
        <profile ns="/gait_pd" node="assessment">
          <topics publish="ALLOW" subscribe="ALLOW">
            <topic>*/keypoints_recovered</topic>
            <topic>steps</topic>
            <topic>episodes</topic>
            <topic>segments</topic>
            <topic>classification</topic>
            <topic>classified_segments</topic>
            <topic>assessment</topic>
            <topic>session</topic>
            <topic>progress</topic>
            <topic>/diagnostics</topic>
            <topic>/parameter_events</topic>
          </topics>
          <topics publish="ALLOW">
            <topic>*/transition_event</topic>
            <topic>/rosout</topic>
          </topics>
          <topics subscribe="ALLOW">
            <topic>*/keypoints</topic>
            <topic>*/camera_info</topic>
            <topic>*/silhouette</topic>
            <topic>odom</topic>
            <topic>/odom</topic>
            <topic>/clock</topic>
          </topics>
          <services reply="ALLOW">
            <service>finish</service>
            <service>recovery_*/*</service>
            <service>steps/*</service>
            <service>classifier/*</service>
            <service>assessment/*</service>
            <service>recorder/*</service>
          </services>
          <actions execute="ALLOW">
            <action>assess</action>
          </actions>
        </profile>
      </profiles>
    </enclave>

    <!-- A client of the action, such as the operator's page. -->
    <enclave path="/gait_pd/client">
      <profiles>
        <profile ns="/gait_pd" node="operator">
          <topics publish="ALLOW">
            <topic>/parameter_events</topic>
            <topic>/rosout</topic>
          </topics>
          <topics subscribe="ALLOW">
            <topic>lateral/keypoints</topic>
            <topic>/diagnostics</topic>
          </topics>
          <services request="ALLOW">
            <service>finish</service>
          </services>
          <services reply="ALLOW">
            <service>operator/*</service>
            <service>assess_client_*/*</service>
          </services>
          <actions call="ALLOW">
            <action>assess</action>
          </actions>
        </profile>
      </profiles>
    </enclave>
  </enclaves>
</policy>
