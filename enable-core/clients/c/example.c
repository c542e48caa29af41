/* Prints the advice for receiving from a site. */
#include <stdio.h>

#include "enable.h"

int main(int argc, char **argv) {
  struct enable_net_info info;
  if (argc != 2) {
    fputs("usage: example HOST[:PORT][,HOST[:PORT]...]\n", stderr);
    return 2;
  }
  int window_bytes = enable_get_buffer_size(argv[1]);
  if (window_bytes < 0 || enable_get_net_info(argv[1], ENABLE_RECEIVE, 20000, &info)) {
    perror("no advice");
    return 1;
  }
  printf("window_bytes %d\nbuffer_bytes %d\nstreams %d\nreason %s\n", window_bytes,
         info.buffer_bytes, info.streams, info.reason);
  for (int i = 0; i < info.result_count; i++)
    printf("%s %g %g\n", info.results[i].test, info.results[i].rtt_ms,
           info.results[i].bottleneck_mbps);
  return 0;
}
