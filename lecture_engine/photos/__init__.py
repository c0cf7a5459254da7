"""Reading the images that users bring: a folder of photos, one photo, or the files of CIFAR-10."""
