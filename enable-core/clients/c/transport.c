#define _POSIX_C_SOURCE 200809L
#include "transport.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { CONNECT_TIMEOUT_MS = 2000, MAX_REQUEST_BYTES = 4096, MAX_RESPONSE_BYTES = 16 << 20 };

static long long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Returns 0 once the socket is ready, or an error number. */
static int await(int fd, short events, long long deadline_ms) {
  for (;;) {
    struct pollfd wanted = {.fd = fd, .events = events};
    long long left_ms = deadline_ms - now_ms();
    int ready = left_ms > 0 ? poll(&wanted, 1, (int)left_ms) : 0;
    if (ready > 0) return 0;
    if (ready == 0) return ETIMEDOUT;
    if (errno != EINTR) return errno;
  }
}

static int split(char *server, const char **host, const char **port) {
  char *colon = strrchr(server, ':'), *bracket = strchr(server, ']');
  *host = server;
  *port = "7171";
  if (colon && (bracket ? colon == bracket + 1 : colon == strchr(server, ':'))) {
    *colon = '\0';
    *port = colon + 1;
  }
  if (*server == '[' && bracket && !bracket[1]) {
    *bracket = '\0';
    *host = server + 1;
  }
  char *end;
  long number = strtol(*port, &end, 10);
  return **host && !*end && number > 0 && number < 65536 ? 0 : EINVAL;
}

static int dial(const struct addrinfo *address, long long deadline_ms, int *connected) {
  int fd = socket(address->ai_family, SOCK_STREAM, 0);
  if (fd < 0) return errno;
  fcntl(fd, F_SETFD, FD_CLOEXEC);
  fcntl(fd, F_SETFL, O_NONBLOCK);
  int error = connect(fd, address->ai_addr, address->ai_addrlen) ? errno : 0;
  if (error == EINPROGRESS) {
    long long soon_ms = now_ms() + CONNECT_TIMEOUT_MS;
    socklen_t size = sizeof error;
    error = await(fd, POLLOUT, soon_ms < deadline_ms ? soon_ms : deadline_ms);
    if (!error && getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size)) error = errno;
  }
  if (error) close(fd);
  else *connected = fd;
  return error;
}

static int open_connection(char *server, long long deadline_ms, int *fd) {
  const char *host, *port;
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *addresses;
  if (split(server, &host, &port)) return EINVAL;
  if (getaddrinfo(host, port, &hints, &addresses)) return EHOSTUNREACH;
  int error = EHOSTUNREACH;
  for (struct addrinfo *next = addresses; next && error; next = next->ai_next)
    error = dial(next, deadline_ms, fd);
  freeaddrinfo(addresses);
  return error;
}

static int send_request(int fd, const char *document, long long deadline_ms) {
  char request[MAX_REQUEST_BYTES];
  int length = snprintf(request, sizeof request,
                        "POST /RPC2 HTTP/1.0\r\nContent-Type: text/xml\r\n"
                        "Content-Length: %zu\r\n\r\n%s",
                        strlen(document), document);
  if (length >= MAX_REQUEST_BYTES) return EMSGSIZE;
  for (ssize_t sent = 0; sent < length;) {
    int error = await(fd, POLLOUT, deadline_ms);
    if (error) return error;
    ssize_t count = send(fd, request + sent, (size_t)(length - sent), MSG_NOSIGNAL);
    if (count >= 0) sent += count;
    else if (errno != EAGAIN && errno != EINTR) return errno;
  }
  return 0;
}

/* In HTTP/1.0 the server ends the response by closing. */
static int read_response(int fd, long long deadline_ms, char **response) {
  for (size_t length = 0, capacity = 0;;) {
    if (length == capacity) {
      if (capacity >= MAX_RESPONSE_BYTES) return EPROTO;
      capacity = capacity ? 2 * capacity : 65536;
      char *larger = realloc(*response, capacity + 1);
      if (!larger) return ENOMEM;
      *response = larger;
    }
    (*response)[length] = '\0';
    int error = await(fd, POLLIN, deadline_ms);
    if (error) return error;
    ssize_t count = recv(fd, *response + length, capacity - length, 0);
    if (count == 0) return 0;
    if (count > 0) length += (size_t)count;
    else if (errno != EAGAIN && errno != EINTR) return errno;
  }
}

char *enable_post(char *server, const char *document, int timeout_ms) {
  long long deadline_ms = now_ms() + timeout_ms;
  char *response = NULL;
  int fd = -1, error = open_connection(server, deadline_ms, &fd);
  if (!error) error = send_request(fd, document, deadline_ms);
  if (!error) error = read_response(fd, deadline_ms, &response);
  if (fd >= 0) close(fd);
  if (!error) return response;
  free(response);
  errno = error;
  return NULL;
}
