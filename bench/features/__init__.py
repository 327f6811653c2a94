"""Times each feature, through each way that users reach it."""
