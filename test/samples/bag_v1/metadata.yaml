rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data:
    sitpaa_format: '1'
  duration:
    nanoseconds: 884678098
  files:
  - duration:
      nanoseconds: 884678098
    message_count: 140
    path: bag_v1.db3
    starting_time:
      nanoseconds_since_epoch: 1798867506912951868
  message_count: 140
  relative_file_paths:
  - bag_v1.db3
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1798867506912951868
  storage_identifier: sqlite3
  topics_with_message_count:
  - message_count: 32
    topic_metadata:
      name: /robot/odom
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/Odometry
      type_description_hash: 
        RIHS01_3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0
  - message_count: 9
    topic_metadata:
      name: /robot/scan
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/LaserScan
      type_description_hash: 
        RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
  - message_count: 14
    topic_metadata:
      name: /robot/radar/points
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/PointCloud2
      type_description_hash: 
        RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5
  - message_count: 14
    topic_metadata:
      name: /robot/radar/spots
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/PointCloudSpotArray
      type_description_hash: 
        RIHS01_7c535daa7a3e6a53ee9280d83c191b7c40d9ea9b4d1c86dd9c8a3d68eb95af6d
  - message_count: 9
    topic_metadata:
      name: /robot/acoustic/sound
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/Sound
      type_description_hash: 
        RIHS01_9ec1e1949b906c376ee25ae0f8ce459d70a6ab8dc1128d5ff0171a7c8515f5e0
  - message_count: 29
    topic_metadata:
      name: /robot/radar/posture
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/PostureState
      type_description_hash: 
        RIHS01_23af7729d08acf8b85e3da1cefd03e171efe54ca2a2b640a0b3dd60a0c3c9cb6
  - message_count: 10
    topic_metadata:
      name: /robot/legs/distances
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/LegDistances
      type_description_hash: 
        RIHS01_cc65553666ec88dba2c77027e7e6eab011c3645dfa145b0baa1eca39878325c8
  - message_count: 9
    topic_metadata:
      name: /robot/legs/state
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/LegState
      type_description_hash: 
        RIHS01_686dff0d8ab6974ae2a37c7b765f1f862a5c8e4769f9325cdf35dbae393e194e
  - message_count: 10
    topic_metadata:
      name: /robot/follower/status
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/FollowerStatus
      type_description_hash: 
        RIHS01_bbc2511a65fe674d5d64f4e0f279195c51a7fd9517fa33d946a51beec7beaeae
  - message_count: 4
    topic_metadata:
      name: /robot/acoustic/posture
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sitpaa_ros/msg/PostureState
      type_description_hash: 
        RIHS01_23af7729d08acf8b85e3da1cefd03e171efe54ca2a2b640a0b3dd60a0c3c9cb6
  version: 8
