#include "dense.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// TSLanguage, which every generated grammar of this ABI version fills in.
enum { ABI_VERSION = 14 };
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, large_state_count, production_id_count, field_count;
  uint16_t max_alias_sequence_length;
  const uint16_t *parse_table, *small_parse_table;
  const uint32_t *small_parse_table_map;
  const void *parse_actions, *symbol_names, *field_names;
  const void *field_slices, *field_entries, *symbol_metadata;
  const uint16_t *public_symbols, *alias_map, *alias_sequences;
  const void *lex_modes, *lexers[2];
  uint16_t keyword_capture_token;
  const void *external_scanner[7], *primary_state_ids;
} Language;

// A small state is a count of groups, each a value, a count and the symbols that have that value.
static void spell_out(const uint16_t *small, uint16_t *row) {
  for (uint16_t groups = *small++; groups > 0; groups--) {
    uint16_t value = *small++;
    for (uint16_t symbols = *small++; symbols > 0; symbols--) row[*small++] = value;
  }
}

const void *dense_language(const void *language) {
  const Language *sparse = language;
  if (sparse->version != ABI_VERSION) return language;
  size_t width = sparse->symbol_count, large = sparse->large_state_count;
  Language *dense = malloc(sizeof(Language));
  uint16_t *table = calloc(sparse->state_count * width, sizeof(uint16_t));
  if (!dense || !table) abort();
  memcpy(table, sparse->parse_table, large * width * sizeof(uint16_t));
  for (size_t state = large; state < sparse->state_count; state++) {
    spell_out(&sparse->small_parse_table[sparse->small_parse_table_map[state - large]], &table[state * width]);
  }
  *dense = *sparse;
  dense->parse_table = table;
  dense->large_state_count = sparse->state_count;
  return dense;
}
