# The launch files' default params_file. Copy it, change it, and pass params_file:=your.yaml.
# These are the parameters most often changed, at their defaults; docs/reference.md lists them all.

/**/camera:
  ros__parameters:
    width: 0
    height: 0
    fps: 0.0

/**/pose_lateral:
  ros__parameters:
    backend: blazepose

/**/pose_frontal:
  ros__parameters:
    backend: blazepose

/**/steps:
  ros__parameters:
    lateral_camera: ""
    frontal_camera: ""

/**/classifier:
  ros__parameters:
    models: default

/**/assessment:
  ros__parameters:
    min_steps: 4
    rest_s: 10.0
    passer_by_rest_s: 0.7
