/* A libcuda.so.1 that reports two Tesla K80s on driver 470, and computes nothing. */

enum { OK, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, MULTIPROCESSORS = 16 };

static int put(char *into, int room, const char *text) {
    int at = 0;
    for (; at < room - 1 && text[at]; at++) into[at] = text[at];
    into[at] = 0;
    return OK;
}

#define ANSWER(place, value) { *place = value; return OK; }

int cuInit(unsigned flags) { return OK; }
int cuDriverGetVersion(int *version) ANSWER(version, 11040)
int cuDeviceGetCount(int *count) ANSWER(count, 2)
int cuDeviceGet(int *device, int index) ANSWER(device, index)
int cuDeviceTotalMem_v2(unsigned long *bytes, int device) ANSWER(bytes, 12UL << 30)
int cuDeviceGetName(char *name, int room, int device) { return put(name, room, "Tesla K80"); }

int cuDeviceGetPCIBusId(char *id, int room, int device) {
    return put(id, room, device ? "0000:02:00.0" : "0000:01:00.0");
}

int cuDeviceGetAttribute(int *value, int which, int device) {
    *value = which == CAPABILITY_MAJOR ? 3 : which == CAPABILITY_MINOR ? 7 : which == MULTIPROCESSORS ? 13 : 1024;
    return OK;
}

int cuDeviceComputeCapability(int *major, int *minor, int device) {
    return cuDeviceGetAttribute(major, CAPABILITY_MAJOR, device) | cuDeviceGetAttribute(minor, CAPABILITY_MINOR, device);
}
