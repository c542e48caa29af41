/* Asks an Enable server how to tune TCP for the path between it and this host.
 *
 * `servers` lists hosts of one site, tried in turn: "data1,data2:7272,[2001:db8::1]:7171".
 * Calls block, keep no state and are thread-safe. A failure returns -1 and sets errno: EINVAL for
 * a malformed list, EPROTO for an answer that is not advice, or what the last connection gave.
 */
#ifndef ENABLE_H
#define ENABLE_H

#ifdef __cplusplus
extern "C" {
#endif

enum enable_direction { ENABLE_RECEIVE, ENABLE_SEND };

enum { ENABLE_MAX_RESULTS = 16 };

/* A figure that is not known is negative. */
struct enable_result {
  char test[32];
  double rtt_ms, bottleneck_mbps, throughput_mbps;
};

struct enable_net_info {
  double rtt_ms, bottleneck_mbps, age_s;
  long long window_bytes; /* RTT x bottleneck */
  int buffer_bytes;       /* to set on each stream; 0 leaves autotuning on */
  int streams;
  char source[16];
  char reason[512];
  int result_count;
  struct enable_result results[ENABLE_MAX_RESULTS]; /* the latest of each test */
};

/* Returns RTT x bottleneck in bytes for receiving, or 4 MiB if the server cannot tell. */
int enable_get_buffer_size(const char *servers);

/* Fills `info` and returns 0. Each server is allowed `timeout_ms`, once its name is looked up. */
int enable_get_net_info(const char *servers, enum enable_direction direction, int timeout_ms,
                        struct enable_net_info *info);

#ifdef __cplusplus
}
#endif
#endif
