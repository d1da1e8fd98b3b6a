// The head of every fragment shader. Colours leave premultiplied by their alpha.
#extension GL_ARB_shader_texture_lod : require

uniform sampler2D u_tiles;
uniform vec2 u_texel;
uniform vec3 u_fog_colour;
uniform vec3 u_fog;  // where it starts, one over its depth, and one over the draw distance

const float GUTTER = 16.0;

// `within` is `uv` wrapped or clamped. Slopes come from `uv`, which has no seam, and never pass the gutter.
vec4 sample_tile(vec4 tile, vec2 uv, vec2 within) {
    vec2 across = clamp(dFdx(uv) * tile.zw, -GUTTER, GUTTER);
    vec2 down = clamp(dFdy(uv) * tile.zw, -GUTTER, GUTTER);
    return texture2DGradARB(u_tiles, (tile.xy + within * tile.zw) * u_texel, across * u_texel, down * u_texel);
}

vec4 sample_repeating(vec4 tile, vec2 uv) {
    return sample_tile(tile, uv, fract(uv));
}

// The region's fog, thickened towards the draw distance so that the land has no visible edge.
float fog_at(float range) {
    return max(clamp((range - u_fog.x) * u_fog.y, 0.0, 1.0), smoothstep(0.55, 1.0, range * u_fog.z));
}

