package pgguard

import (
	"slices"
	"strings"
	"sync"
)

// Allowed reports whether the standard function of that name only computes a
// value: it writes nothing, locks nothing, reads no file and runs no SQL text.
func Allowed(name string) bool {
	_, found := slices.BinarySearch(allowedFunctions(), name)
	return found
}

var allowedFunctions = sync.OnceValue(func() []string {
	names := aggregates + mathematics + text + dates + collections + documents + others + catalog + extensions
	return slices.Sorted(strings.FieldsSeq(names))
})

const aggregates = `
any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every max min mode
percentile_cont percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2
regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance xmlagg
cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
`

const mathematics = `
abs acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt ceil ceiling cos cosd cosh cot cotd degrees
div erf erfc exp factorial floor gamma gcd lcm lgamma ln log log10 min_scale mod pi pow power radians random
random_normal round scale sign sin sind sinh sqrt tan tand tanh trim_scale trunc width_bucket
`

const text = `
ascii bit_count bit_length btrim casefold char_length character_length chr concat concat_ws convert convert_from
convert_to crc32 crc32c decode encode format get_bit get_byte initcap is_normalized left length like like_escape lower
lpad ltrim md5 normalize octet_length overlay parse_ident position quote_ident quote_literal quote_nullable regexp_count
regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
regexp_substr repeat replace reverse right rpad rtrim set_bit set_byte sha224 sha256 sha384 sha512 similar_to_escape
split_part starts_with string_to_array string_to_table strpos substr substring to_ascii to_bin to_char to_hex to_number
to_oct translate unistr upper hashtext hashtextextended
array_to_tsvector numnode phraseto_tsquery plainto_tsquery querytree setweight strip to_tsquery to_tsvector ts_delete
ts_filter ts_headline ts_lexize ts_rank ts_rank_cd tsquery_phrase tsvector_to_array websearch_to_tsquery
`

const dates = `
age clock_timestamp date_add date_bin date_part date_subtract date_trunc extract isfinite justify_days justify_hours
justify_interval make_date make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp
timeofday timezone to_date to_timestamp transaction_timestamp
`

const collections = `
array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position array_positions
array_prepend array_remove array_replace array_reverse array_sample array_shuffle array_sort array_to_string array_upper
cardinality generate_series generate_subscripts trim_array unnest enum_first enum_last enum_range
datemultirange daterange int4multirange int4range int8multirange int8range isempty lower_inc lower_inf multirange
nummultirange numrange range_merge tsmultirange tsrange tstzmultirange tstzrange upper_inc upper_inf
`

const documents = `
array_to_json row_to_json to_json to_jsonb
json_agg json_agg_strict json_array_elements json_array_elements_text json_array_length json_build_array
json_build_object json_each json_each_text json_extract_path json_extract_path_text json_object json_object_agg
json_object_agg_strict json_object_agg_unique json_object_keys json_populate_record json_populate_recordset
json_strip_nulls json_to_record json_to_recordset json_to_tsvector json_typeof
jsonb_agg jsonb_agg_strict jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array
jsonb_build_object jsonb_concat jsonb_contained jsonb_contains jsonb_each jsonb_each_text jsonb_exists jsonb_exists_all
jsonb_exists_any jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_agg
jsonb_object_agg_strict jsonb_object_agg_unique jsonb_object_keys jsonb_path_exists jsonb_path_exists_tz
jsonb_path_match jsonb_path_match_tz jsonb_path_query jsonb_path_query_array jsonb_path_query_array_tz
jsonb_path_query_first jsonb_path_query_first_tz jsonb_path_query_tz jsonb_populate_record jsonb_populate_recordset
jsonb_pretty jsonb_set jsonb_set_lax jsonb_strip_nulls jsonb_to_record jsonb_to_recordset jsonb_to_tsvector jsonb_typeof
xml_is_well_formed xml_is_well_formed_content xml_is_well_formed_document xmlcomment xmlexists xmltext
xpath xpath_exists
`

// The casts written as calls, geometry, networks, identifiers and sampling methods.
const others = `
bit bool bpchar char cidr date float4 float8 inet int2 int4 int8 interval jsonb macaddr macaddr8 money name numeric oid
regclass text time timestamp timestamptz timetz uuid varbit varchar xml
area bound_box box center circle diagonal diameter height isclosed isopen line lseg npoints path pclose point polygon
popen radius slope width
abbrev broadcast family host hostmask inet_merge inet_same_family masklen netmask network set_masklen
gen_random_uuid uuid_extract_timestamp uuid_extract_version uuidv4 uuidv7 num_nonnulls num_nulls
bernoulli system
`

const catalog = `
aclexplode col_description current_database current_schema current_schemas current_setting format_type
has_any_column_privilege has_column_privilege has_database_privilege has_function_privilege has_schema_privilege
has_sequence_privilege has_table_privilege obj_description pg_backend_pid pg_blocking_pids pg_client_encoding
pg_collation_for pg_column_size pg_database_size pg_encoding_to_char pg_function_is_visible pg_get_constraintdef
pg_get_expr pg_get_function_arguments pg_get_function_identity_arguments pg_get_function_result pg_get_functiondef
pg_get_indexdef pg_get_partkeydef pg_get_ruledef pg_get_serial_sequence pg_get_triggerdef pg_get_userbyid pg_get_viewdef
pg_has_role pg_indexes_size pg_input_is_valid pg_is_in_recovery pg_partition_ancestors pg_partition_root
pg_partition_tree pg_postmaster_start_time pg_relation_size pg_size_bytes pg_size_pretty pg_table_is_visible
pg_table_size pg_total_relation_size pg_type_is_visible pg_typeof shobj_description system_user to_regclass
to_regnamespace to_regproc to_regrole to_regtype version
acldefault current_user getdatabaseencoding has_language_privilege has_tablespace_privilege has_type_privilege
inet_client_addr inet_client_port inet_server_addr inet_server_port mxid_age oidvectortypes pg_column_compression
pg_column_is_updatable pg_conf_load_time pg_current_wal_flush_lsn pg_current_wal_insert_lsn pg_current_wal_lsn
pg_describe_object pg_get_keywords pg_get_partition_constraintdef pg_get_statisticsobjdef pg_identify_object
pg_index_column_has_property pg_index_has_property pg_is_other_temp_schema pg_last_wal_receive_lsn
pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_my_temp_schema pg_options_to_table pg_relation_filenode
pg_relation_filepath pg_relation_is_updatable pg_sequence_last_value pg_stat_get_dead_tuples pg_stat_get_live_tuples
pg_tablespace_size pg_wal_lsn_diff regtype row_security_active session_user to_regprocedure
`

// From pg_trgm, fuzzystrmatch, hstore and pgcrypto. The caller's look-up in the
// catalog admits them only as an extension's immutable functions.
const extensions = `
show_trgm similarity strict_word_similarity word_similarity difference dmetaphone levenshtein metaphone soundex
akeys avals hstore hstore_to_json hstore_to_jsonb skeys svals digest
`
