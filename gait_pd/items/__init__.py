"""The plain data that flows between stages. Most items have a message of the same name and fields in msg/.

`stamp_ns` is the stamp of the image that an item came from. Times in seconds count from the
stream's first frame. An unknown number is NaN and an absent text is empty.
"""
