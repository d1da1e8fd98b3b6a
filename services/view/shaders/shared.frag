// The head of every fragment shader. Colours leave premultiplied by their alpha.
// SAMPLE_GRAD names the driver's function for sampling with given gradients, if it has one.

uniform sampler2D u_tiles;
uniform vec2 u_texel;
uniform vec3 u_fog_colour;
uniform vec3 u_fog;  // where it starts, one over its depth, and one over the draw distance

const float GUTTER = 16.0;

vec2 wrapped(vec2 uv, bool repeats) {
    return repeats ? fract(uv) : clamp(uv, 0.0, 1.0);
}

// The filter goes by the steps of `uv` before it is wrapped, which have no seam, and stays within the gutter.
vec4 sample_tile(vec4 tile, vec2 uv, bool repeats) {
    vec4 steps = clamp(vec4(dFdx(uv), dFdy(uv)) * tile.zwzw, -GUTTER, GUTTER);
#ifdef SAMPLE_GRAD
    vec2 texel = tile.xy + wrapped(uv, repeats) * tile.zw;
    return SAMPLE_GRAD(u_tiles, texel * u_texel, steps.xy * u_texel, steps.zw * u_texel);
#else
    // The driver takes the steps from each square of 2 x 2 pixels, so the square is wrapped as one, by its middle.
    vec2 odd = mod(floor(gl_FragCoord.xy), 2.0);
    vec2 side = (odd - 0.5) * vec2(dFdx(odd.x), dFdy(odd.y));  // -0.5 for the first pixel and 0.5 for the second
    vec2 middle = uv - dFdx(uv) * side.x;
    middle -= dFdy(middle) * side.y;
    // Its corners would reach past the gutter at the longest steps, so those are halved and a bias makes up for it.
    float longest = max(max(length(steps.xy), length(steps.zw)) / (0.5 * GUTTER), 1.0);
    vec2 texel = tile.xy + wrapped(middle, repeats) * tile.zw + (steps.xy * side.x + steps.zw * side.y) / longest;
    return texture2D(u_tiles, texel * u_texel, log2(longest));
#endif
}

// The region's fog, thickened towards the draw distance so that the land has no visible edge.
float fog_at(float range) {
    return max(clamp((range - u_fog.x) * u_fog.y, 0.0, 1.0), smoothstep(0.55, 1.0, range * u_fog.z));
}

