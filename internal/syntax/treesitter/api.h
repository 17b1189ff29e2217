// The part of tree-sitter's public C API that this package calls. The code
// behind it is compiled by github.com/smacker/go-tree-sitter, whose headers
// cgo cannot include from here.
#ifndef AUDITGATE_API_H
#define AUDITGATE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t context[4];
  const void *id, *tree;
} TSNode;

typedef struct {
  uint32_t row, column;
} TSPoint;

typedef struct {
  void *payload;
  const char *(*read)(void *payload, uint32_t offset, TSPoint point, uint32_t *size);
  int encoding; // 0 is UTF-8
} TSInput;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void ts_parser_set_cancellation_flag(void *parser, const size_t *flag);
void *ts_parser_parse(void *parser, const void *old_tree, TSInput input);
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

TSNode ts_tree_root_node(const void *tree);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_language_field_count(const void *language);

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

#endif
