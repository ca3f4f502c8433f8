"""Thin ROS wrappers, clients and message conversion: the only code that imports rclpy."""
