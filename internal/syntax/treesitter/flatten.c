#include "flatten.h"
#include "api.h"

// The text is handed over in chunks, so that reading it again and again counts as work.
enum { CHUNK_BYTES = 512 };

typedef struct {
  Arena *arena;
  const char *bytes;
  uint32_t length;
} Text;

static const char *read_chunk(void *payload, uint32_t at, TSPoint point, uint32_t *size) {
  const Text *text = payload;
  if (at > text->length) at = text->length;
  *size = text->length - at < CHUNK_BYTES ? text->length - at : CHUNK_BYTES;
  arena_spend(text->arena, *size);
  return text->bytes + at;
}

Parsed flat_parse(Arena *arena, const void *language, const char *bytes, uint32_t length, Limits limits) {
  arena_enter(arena);
  const size_t *exhausted = arena_exhausted(arena, limits.bytes, limits.work);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_cancellation_flag(parser, exhausted);
  Text text = {arena, bytes, length};
  Parsed parsed = {ts_parser_parse(parser, NULL, (TSInput){&text, read_chunk})};
  ts_parser_delete(parser);
  parsed.work = arena_work(arena);
  if (parsed.tree) {
    parsed.node_count = ts_node_descendant_count(ts_tree_root_node(parsed.tree));
  }
  return parsed;
}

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

uint32_t flat_copy(Arena *arena, Parsed parsed, FlatNode *nodes) {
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
        nodes[closed].after = count;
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
