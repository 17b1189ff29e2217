#ifndef AUDITGATE_FLATTEN_H
#define AUDITGATE_FLATTEN_H

#include "arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// FlatNode has the layout of the Go type Node.
typedef struct {
  uint32_t start, end, parent, after;
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_MISSING = 1, FLAT_HAS_ERROR = 2 };

typedef struct {
  void *tree; // NULL if a limit was passed
  uint32_t node_count;
  uint64_t work;
} Parsed;

typedef struct {
  uint64_t work;
  size_t bytes;
} Limits;

// flat_parse leaves the tree in the arena.
Parsed flat_parse(Arena *arena, const void *language, const char *text, uint32_t length, Limits limits);

// flat_copy writes the tree in preorder, and returns its depth.
uint32_t flat_copy(Arena *arena, Parsed parsed, FlatNode *nodes);

#endif
