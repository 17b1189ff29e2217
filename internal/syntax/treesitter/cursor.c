#include "api.h"
#include "flatten.h"

typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} TSTreeCursor;

TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_has_error(TSNode);

static FlatNode node_at(const TSTreeCursor *cursor) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  uint8_t flags = 0;
  if (ts_node_has_error(node)) flags = FLAT_HAS_ERROR | (ts_node_is_missing(node) ? FLAT_MISSING : 0);
  return (FlatNode){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .symbol = ts_node_symbol(node),
      .field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
      .flags = flags,
  };
}

uint32_t cursor_copy(Arena *arena, Parsed parsed, FlatNode *nodes) {
  arena_enter(arena);
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed.tree));
  uint32_t count = 1, open = 0, depth = 0, deepest = 0;
  nodes[0] = node_at(&cursor);
  for (;;) {
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > deepest) deepest = depth;
    } else {
      // Close the node, and each one above it that has no further child.
      for (;; ts_tree_cursor_goto_parent(&cursor), depth--) {
        uint32_t closed = open;
        open = nodes[closed].parent;
        nodes[closed].after = count, nodes[closed].parent = 0;
        if (closed == 0) {
          ts_tree_cursor_delete(&cursor);
          return deepest > 0 ? deepest - 1 : 0;
        }
        if (ts_tree_cursor_goto_next_sibling(&cursor)) break;
      }
    }
    nodes[count] = node_at(&cursor);
    nodes[count].parent = open;
    open = count++;
  }
}
