kind: plain
defect: The length comes from the packet and is never checked against the 32-byte field.
path: src/net/hello.c
message: Keep the name that a peer sends in its hello packet
change: |2
   #include <stddef.h>
   #include <stdint.h>
  +#include <string.h>

   struct peer {
       uint8_t version;
  +    char name[32];
   };

   /* A hello packet is a version byte, a length byte and that many bytes of name. */
   int parse_hello(struct peer *peer, const uint8_t *packet, size_t size)
   {
       if (size < 2)
           return -1;
  +    size_t length = packet[1];
  !    if (length == 0 || length > size - 2)
  =    if (length > size - 2 || length >= sizeof peer->name)
  +        return -1;
  ~    memcpy(peer->name, packet + 2, length);
  ~    peer->name[length] = '\0';
       peer->version = packet[0];
       return 0;
   }
