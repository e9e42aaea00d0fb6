// Package zstd provides _zstd, on klauspost/compress.
package zstd

import (
	"math"

	"github.com/krait/krait/internal/object"
)

// The data is corrupt, or the options cannot be used.
var errorType = object.DefineException("compression.zstd.ZstdError", object.ExceptionType)

// The parameters that have an effect. The rest, which tune the search for matches, are only checked.
const (
	levelParameter       = 100
	windowParameter      = 101
	contentSizeParameter = 200
	checksumParameter    = 201

	maxWindowParameter = 100

	defaultLevel = 3
)

type parameter struct {
	number      int
	constant    string // in this module
	name        string // in compression.zstd
	least, most int
}

var compressionParameters = [...]parameter{
	{levelParameter, "compressionLevel", "compression_level", -1 << 17, 22}, {windowParameter, "windowLog", "window_log", 10, 31},
	{102, "hashLog", "hash_log", 6, 30}, {103, "chainLog", "chain_log", 6, 30}, {104, "searchLog", "search_log", 1, 30},
	{105, "minMatch", "min_match", 3, 7}, {106, "targetLength", "target_length", 0, 1 << 17}, {107, "strategy", "strategy", 1, 9},
	{160, "enableLongDistanceMatching", "enable_long_distance_matching", 0, 2}, {161, "ldmHashLog", "ldm_hash_log", 6, 30},
	{162, "ldmMinMatch", "ldm_min_match", 4, 4096}, {163, "ldmBucketSizeLog", "ldm_bucket_size_log", 1, 8},
	{164, "ldmHashRateLog", "ldm_hash_rate_log", 0, 25}, {contentSizeParameter, "contentSizeFlag", "content_size_flag", 0, 1},
	{checksumParameter, "checksumFlag", "checksum_flag", 0, 1}, {202, "dictIDFlag", "dict_id_flag", 0, 1},
	{400, "nbWorkers", "nb_workers", 0, 256}, {401, "jobSize", "job_size", 0, 1 << 30}, {402, "overlapLog", "overlap_log", 0, 9},
}

// A direction is compression or decompression, each of which has its own parameters.
type direction struct {
	noun, prefix string
	parameters   []parameter
}

var (
	compression   = direction{"compression", "ZSTD_c_", compressionParameters[:]}
	decompression = direction{"decompression", "ZSTD_d_", []parameter{{maxWindowParameter, "windowLogMax", "window_log_max", 10, 31}}}
)

// Compression in the Zstandard format. The version is that of the library whose interface this follows.
//
//py:module _zstd
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, compressorType, decompressorType, dictionaryType, errorType)
	m.Set(t, "zstd_version", object.StrValue("1.5.7"))
	m.SetInt(t, "zstd_version_number", 10507)
	m.SetInt(t, "ZSTD_CLEVEL_DEFAULT", defaultLevel)
	m.SetInt(t, "ZSTD_DStreamOutSize", 1<<17)
	for _, d := range [...]direction{compression, decompression} {
		for _, p := range d.parameters {
			m.SetInt(t, d.prefix+p.constant, p.number)
		}
	}
	for i, strategy := range [...]string{"fast", "dfast", "greedy", "lazy", "lazy2", "btlazy2", "btopt", "btultra", "btultra2"} {
		m.SetInt(t, "ZSTD_"+strategy, i+1)
	}
	return nil
}

func (d *direction) find(number int) *parameter {
	for i := range d.parameters {
		if d.parameters[i].number == number {
			return &d.parameters[i]
		}
	}
	return nil
}

// bounds returns the least and greatest values of a parameter.
//
//py:function _zstd.get_param_bounds(parameter, is_compress)
func bounds(number int32, isCompression bool) (*object.Tuple, error) {
	d := &decompression
	if isCompression {
		d = &compression
	}
	p := d.find(int(number))
	if p == nil {
		return nil, errorType.Errorf("Unable to get zstd %s parameter bounds: Unsupported parameter", d.noun)
	}
	return object.NewPair(object.Int(p.least), object.Int(p.most)), nil
}

// enumerations holds the classes that name each direction's parameters.
var enumerations = object.NewState[struct{ compression, decompression *object.Type }]()

// setEnumerations lets the module refuse a parameter of the wrong direction.
//
//py:function _zstd.set_parameter_types(c_parameter_type, d_parameter_type)
func setEnumerations(t *object.Thread, forCompression, forDecompression *object.Type) {
	enumerations.Of(t).compression, enumerations.Of(t).decompression = forCompression, forDecompression
}

func checkLevel(t *object.Thread, v object.Value) (int, error) {
	limits := &compressionParameters[0]
	switch level, err := t.ClampedInt(v); {
	case err != nil || level >= limits.least && level <= limits.most:
		return level, err
	case level < math.MinInt32 || level > math.MaxInt32:
		return 0, object.ValueError.Errorf("illegal compression level; the valid range is [%d, %d]", limits.least, limits.most)
	default:
		return 0, object.ValueError.Errorf("illegal compression level %d; the valid range is [%d, %d]", level, limits.least, limits.most)
	}
}

// parse returns the options by number. A value of zero asks for the default, as its absence does.
func (d *direction) parse(t *object.Thread, owner string, v object.Value, foreign *object.Type) (map[int]int, error) {
	given, ok := v.AsDict()
	if v.IsNone() {
		return nil, nil
	} else if !ok {
		return nil, object.TypeError.Errorf("%s() argument 'options' must be dict, not %s", owner, v.TypeName())
	}
	options := map[int]int{}
	for key, value := range given.All {
		if key.Type() == foreign {
			return nil, object.TypeError.Errorf("%s options dictionary key must not be a %s attribute", d.noun, key.TypeName())
		}
		number, err := t.ToInt32(key)
		if err == nil {
			options[int(number)], err = d.check(t, int(number), value)
		}
		if err != nil {
			return nil, err
		}
	}
	return options, nil
}

func (d *direction) check(t *object.Thread, number int, v object.Value) (int, error) {
	switch value, err := t.ToInt32(v); {
	case err != nil:
		return 0, err
	case d == &compression && number == levelParameter:
		return checkLevel(t, v)
	case d.find(number) == nil:
		return 0, object.ValueError.Errorf("invalid %s parameter 'unknown parameter (key %d)'", d.noun, number)
	default:
		if p := d.find(number); value != 0 && (int(value) < p.least || int(value) > p.most) && p.most != 1 {
			return 0, object.ValueError.Errorf("%s parameter '%s' received an illegal value %d; the valid range is [%d, %d]",
				d.noun, p.name, value, p.least, p.most)
		}
		return int(value), nil
	}
}
