"""Video, cameras, bags and keypoint files, each as a stream of stamped items."""
