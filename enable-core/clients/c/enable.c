/* Reads just the XML that an Enable server writes. Its text is escaped, so every tag is real. */
#define _POSIX_C_SOURCE 200809L
#include "enable.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "transport.h"

enum { DEFAULT_TIMEOUT_MS = 20000, UNKNOWN_WINDOW_BYTES = 4 << 20 };

#define MEMBER(name, value) "<member><name>" name "</name><value>" value "</value></member>"
#define SIZE(name) MEMBER(name, "<double>%lld</double>")

/* Returns where a member's value starts, past any type tag; NULL if there is none. */
static const char *value_of(const char *xml, const char *name) {
  char tags[64];
  snprintf(tags, sizeof tags, "<name>%s</name><value>", name);
  const char *value = strstr(xml, tags);
  if (!value) return NULL;
  value += strlen(tags);
  const char *tag_end = strchr(value, '>');
  return value[0] == '<' && value[1] != '/' && tag_end ? tag_end + 1 : value;
}

static double number_of(const char *xml, const char *name, double max) {
  const char *value = value_of(xml, name);
  double number = value ? strtod(value, NULL) : -1;
  return number >= 0 && number <= max ? number : -1;
}

static void copy_text(const char *xml, const char *name, char *text, size_t size) {
  static const struct { const char *entity; char plain; } escapes[] = {
      {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}};
  size_t length = 0;
  for (const char *next = value_of(xml, name); next && *next && *next != '<' && length + 1 < size;) {
    size_t width = 1;
    text[length] = *next;
    for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++) {
      if (strncmp(next, escapes[i].entity, strlen(escapes[i].entity))) continue;
      text[length] = escapes[i].plain;
      width = strlen(escapes[i].entity);
    }
    length++;
    next += width;
  }
  text[length] = '\0';
}

static void read_results(char *array, struct enable_net_info *info) {
  for (char *end; info->result_count < ENABLE_MAX_RESULTS && (end = strstr(array, "</struct>"));) {
    struct enable_result *result = &info->results[info->result_count];
    *end = '\0';
    copy_text(array, "test", result->test, sizeof result->test);
    result->rtt_ms = number_of(array, "rtt_ms", 1e18);
    result->bottleneck_mbps = number_of(array, "bottleneck_mbps", 1e18);
    result->throughput_mbps = number_of(array, "throughput_mbps", 1e18);
    if (*result->test) info->result_count++;
    array = end + 1;
  }
}

/* The advice comes first, and then the results, whose members have some of the same names. */
static int read_info(char *xml, struct enable_net_info *info) {
  char *results = strstr(xml, "<name>results</name>");
  if (!results || !strstr(results, "</methodResponse>")) return EPROTO;
  *results = '\0';
  memset(info, 0, sizeof *info);
  info->rtt_ms = number_of(xml, "rtt_ms", 1e18);
  info->bottleneck_mbps = number_of(xml, "bottleneck_mbps", 1e18);
  info->age_s = number_of(xml, "age_s", 1e18);
  info->window_bytes = (long long)number_of(xml, "window_bytes", 1e18);
  info->buffer_bytes = (int)number_of(xml, "buffer_bytes", INT_MAX);
  info->streams = (int)number_of(xml, "streams", INT_MAX);
  copy_text(xml, "source", info->source, sizeof info->source);
  copy_text(xml, "reason", info->reason, sizeof info->reason);
  read_results(results + 1, info);
  return info->streams > 0 && info->buffer_bytes >= 0 ? 0 : EPROTO;
}

/* strtod follows the locale, which may want a decimal comma. */
static int read_info_in_c_locale(char *xml, struct enable_net_info *info) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return ENOMEM;
  locale_t callers = uselocale(plain);
  int error = read_info(xml, info);
  uselocale(callers);
  freelocale(plain);
  return error;
}

/* Returns the last number of a kernel setting, or Linux's default where it is hidden. */
static long long setting(const char *path, long long value) {
  FILE *file = fopen(path, "re");
  if (!file) return value;
  for (long long next; fscanf(file, "%lld", &next) == 1;) value = next;
  fclose(file);
  return value;
}

static void write_call(char *call, size_t size, enum enable_direction direction, int timeout_ms) {
  snprintf(call, size,
           "<methodCall><methodName>enable.getNetInfo</methodName><params><param><value><struct>"
           MEMBER("direction", "%s") MEMBER("wait_s", "<int>%d</int>")
           MEMBER("kernel", "<struct>" SIZE("tcp_rmem") SIZE("tcp_wmem") SIZE("rmem_max")
                            SIZE("wmem_max") SIZE("cores") "</struct>")
           "</struct></value></param></params></methodCall>",
           direction == ENABLE_SEND ? "send" : "receive", timeout_ms / 4 * 3 / 1000,
           setting("/proc/sys/net/ipv4/tcp_rmem", 6 << 20),
           setting("/proc/sys/net/ipv4/tcp_wmem", 4 << 20),
           setting("/proc/sys/net/core/rmem_max", 212992),
           setting("/proc/sys/net/core/wmem_max", 212992), (long long)sysconf(_SC_NPROCESSORS_ONLN));
}

int enable_get_net_info(const char *servers, enum enable_direction direction, int timeout_ms,
                        struct enable_net_info *info) {
  if (!servers || !info || timeout_ms <= 0) {
    errno = EINVAL;
    return -1;
  }
  char call[2048], *rest, *list = strdup(servers);
  if (!list) return -1;
  write_call(call, sizeof call, direction, timeout_ms);
  int error = EINVAL;
  for (char *server = strtok_r(list, ", ", &rest); server && error;
       server = strtok_r(NULL, ", ", &rest)) {
    char *response = enable_post(server, call, timeout_ms);
    error = response ? read_info_in_c_locale(response, info) : errno;
    free(response);
  }
  free(list);
  if (error) errno = error;
  return error ? -1 : 0;
}

int enable_get_buffer_size(const char *servers) {
  struct enable_net_info info;
  if (enable_get_net_info(servers, ENABLE_RECEIVE, DEFAULT_TIMEOUT_MS, &info)) return -1;
  if (info.window_bytes < 0) return UNKNOWN_WINDOW_BYTES;
  return info.window_bytes > INT_MAX ? INT_MAX : (int)info.window_bytes;
}
