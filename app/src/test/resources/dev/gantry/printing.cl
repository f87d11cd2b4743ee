kernel void formats(global int *result, int n, float x, double wide, long big) {
  result[0] = printf("plain 100%%\n");
  printf("%d %i %u %o %x %X %c|%5d|%-5d|%05d|%+d|% d|%.3d|%#x|%#o\n", -n, n, -n, n, 255, 255, 'A' + 1, n, n, -n, n, n, n, 255, 8);
  printf("%hhd %hhu %hd %hu %ld %lu %lx\n", (char)-n, (uchar)-n, (short)-n, (ushort)-n, -big, -big, big);
  printf("%f %.2f %10.3f %-8.1f| %e %.0E %g %G %a %+.0f\n", x, x, -x, x, x, x, x, x / 1e10f, x, 2.5f);
  printf("%.17g %f %F %5f\n", wide, INFINITY, -INFINITY, NAN);
  printf("%s|%8s|%-8s|%.2s|%s|%s\n", "one", "two", "three", "four", n > 0 ? "yes" : "no", "");
  printf("%v4hld %v2hhx %v3hu %v2ld\n", (int4)(n, 2, -3, 4), (uchar2)(250, n), (ushort3)(1, 2, 65535), (long2)(big, -1));
  printf("%.1v4hlf %v2lg %#v8hhx\n", (float4)(x, 2, 3, 4), (double2)(wide, 1e100), (uchar8)(n));
  printf("größe %*d|%-*d|\n", 4, n, 4, n);
}

constant char *constant NAMES[] = {"zero", "one", "two"};

void say(constant char *format, int value) { printf(format, NAMES[value % 3], value); }

kernel void each(void) {
  int id = get_global_id(0);
  if (id % 2) say("%s %d", id);
  printf(";");
}

kernel void phases(void) {
  printf("a%d ", (int)get_local_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  printf("b%d ", (int)get_local_id(0));
}

kernel void show(global int *data, int at) {
  printf("reading %d\n", at);
  printf("%d\n", data[at]);
}

kernel void both(global int *data) {
  show(data, 0);
  data[0]++;
}
