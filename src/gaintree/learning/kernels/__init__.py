"""The loops over rows. See `gaintree.compiling` for the rules that this code keeps to."""
