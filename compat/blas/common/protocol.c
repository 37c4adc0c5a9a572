#include "common/protocol.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

typedef union attachment {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int))];
} attachment;

bool blas_send_reply(int socket, const blas_reply *reply, int memory) {
  struct iovec text = {(void *)reply, sizeof *reply};
  struct msghdr message = {.msg_iov = &text, .msg_iovlen = 1};
  attachment attached = {.bytes = {0}};
  if (memory >= 0) {
    attached.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof memory), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(attached.bytes + CMSG_LEN(0), &memory, sizeof memory);
    message.msg_control = &attached;
    message.msg_controllen = sizeof attached;
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof *reply;
}

ssize_t blas_receive_reply(int socket, blas_reply *reply, int *memory) {
  struct iovec text = {reply, sizeof *reply};
  attachment attached;
  struct msghdr message = {.msg_iov = &text,
                           .msg_iovlen = 1,
                           .msg_control = &attached,
                           .msg_controllen = sizeof attached};
  const ssize_t received = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
  *memory = -1;
  if (received > 0 && message.msg_controllen >= CMSG_LEN(sizeof *memory))
    memcpy(memory, attached.bytes + CMSG_LEN(0), sizeof *memory);
  return received;
}

static char trouble[BLAS_TROUBLE_BYTES];

hone_status blas_trouble(hone_status status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(trouble, sizeof trouble, format, values);
  va_end(values);
  return status;
}

const char *blas_last_trouble(void) {
  return trouble;
}
