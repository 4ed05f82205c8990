"""Works out the mounts that give a container the user's code, data and caches.

The *workspace* is the user's working folder, mounted at /workspace. The *overlay* is the set of mounts that shows the
current local source together with the files that the build patched or created. A *live image* is an image with that
overlay, so that editing code needs no rebuild.
"""
