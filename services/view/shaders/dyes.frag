// Images of palette indices, laid out by assets/dye_atlas.py. The driver cannot filter indices, so that is done here.

uniform sampler2D u_indices;
uniform sampler2D u_palettes;
uniform vec4 u_dye_texels;  // the size of a texel in each of the two
uniform float u_blend_levels;

// A texel is a mixture of two of the palette's colours.
vec4 dyed_texel(vec2 texel, float row) {
    vec4 bytes = floor(texture2D(u_indices, (texel + 0.5) * u_dye_texels.xy) * 255.0 + 0.5);
    float high = floor(bytes.b / 16.0);
    vec3 at = (vec3(bytes.rg + 256.0 * vec2(bytes.b - 16.0 * high, high), row) + 0.5) * u_dye_texels.zzw;
    return mix(texture2D(u_palettes, at.xz), texture2D(u_palettes, at.yz), bytes.a / 255.0);
}

// Bilinear, within one mipmap.
vec4 dyed_level(vec4 tile, vec2 uv, bool repeats, float row, float level) {
    vec2 size = floor(tile.zw * exp2(-level) + 0.5);
    vec2 corner = tile.xy + (level > 0.5 ? vec2(tile.z, tile.w - 2.0 * size.y) : vec2(0.0));
    vec2 at = wrapped(uv, repeats) * size - 0.5;
    vec4 around = floor(at).xyxy + vec4(0.0, 0.0, 1.0, 1.0);
    around = repeats ? around - size.xyxy * floor((around + 0.5) / size.xyxy) : clamp(around, vec4(0.0), size.xyxy - 1.0);
    around += corner.xyxy;
    vec4 upper = mix(dyed_texel(around.xy, row), dyed_texel(around.zy, row), fract(at.x));
    vec4 lower = mix(dyed_texel(around.xw, row), dyed_texel(around.zw, row), fract(at.x));
    return mix(upper, lower, fract(at.y));
}

// `steps` is how far `uv` moves to the next pixel across and up, which cannot be asked within a branch.
vec4 sample_dyed(vec4 tile, vec2 uv, vec4 steps, bool repeats, float row) {
    tile = floor(tile + 0.5) - vec4(GUTTER, GUTTER, 0.0, 0.0);  // these have no gutter
    row = floor(row + 0.5);
    float across = length(steps.xy * tile.zw);
    float up = length(steps.zw * tile.zw);
    // Where other images get an anisotropic filter, a slanting face gets a mipmap up to one level finer.
    float span = max(min(across, up), max(across, up) * (1.0 - 0.5 * u_blend_levels));
    float level = log2(clamp(span, 1.0, min(tile.z, tile.w)));
    float first = floor(level + mix(0.5, 0.01, u_blend_levels));
    float blend = (level - first) * u_blend_levels;
    vec4 colour = dyed_level(tile, uv, repeats, row, first);
    if (blend > 0.01) {
        colour = mix(colour, dyed_level(tile, uv, repeats, row, first + 1.0), blend);
    }
    return colour;
}

