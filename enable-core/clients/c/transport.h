/* Internal: one HTTP POST. */
#ifndef ENABLE_TRANSPORT_H
#define ENABLE_TRANSPORT_H

/* Posts a document to HOST, HOST:PORT or [IPV6]:PORT, which it may overwrite.
 * Returns the whole response for the caller to free, or NULL with errno set. */
char *enable_post(char *server, const char *document, int timeout_ms);

#endif
