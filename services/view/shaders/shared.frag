// The head of every fragment shader. Colours leave premultiplied by their alpha.
#extension GL_ARB_shader_texture_lod : require

uniform sampler2D u_tiles;
uniform vec2 u_texel;
uniform vec3 u_fog_colour;
uniform vec3 u_fog;  // where it starts, one over its depth, and one over the draw distance

const float GUTTER = 16.0;

// `within` is `uv` wrapped or clamped. The filter goes by `uv`, which has no seam, and stays within the gutter.
vec4 sample_tile(vec4 tile, vec2 within, vec2 uv) {
    vec4 steps = clamp(vec4(dFdx(uv), dFdy(uv)) * tile.zwzw, -GUTTER, GUTTER) * u_texel.xyxy;
    return texture2DGradARB(u_tiles, (tile.xy + within * tile.zw) * u_texel, steps.xy, steps.zw);
}

// The region's fog, thickened towards the draw distance so that the land has no visible edge.
float fog_at(float range) {
    return max(clamp((range - u_fog.x) * u_fog.y, 0.0, 1.0), smoothstep(0.55, 1.0, range * u_fog.z));
}

