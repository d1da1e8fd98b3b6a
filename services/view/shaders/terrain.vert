invariant gl_Position;  // layers are drawn by two programs, and must meet at the same depth

attribute vec3 a_position;  // in the world; the anchor, a landblock's corner, comes off it exactly
attribute vec3 a_normal;
attribute vec2 a_mask_uv;
attribute vec2 a_tiles;     // texture and mask
attribute vec2 a_layer;      // the texture's repeats a metre; 1 for water

uniform vec3 u_anchor;
uniform vec3 u_offset;
uniform mat4 u_to_shadows;
uniform float u_seconds;

varying vec4 v_position;  // w: 1 for water
varying vec4 v_uv;        // in the texture, and in the noise
varying vec4 v_flat;      // in the mask, and in the shadows
varying vec4 v_tile;
varying vec4 v_mask;
varying vec3 v_sunlight;
varying vec3 v_skylight;

void main() {
    vec3 local = a_position - u_anchor;
    vec2 north_up = vec2(local.x, -local.y);
    vec2 grain = north_up / 8.0;
    vec2 ripples = north_up / 12.0 + vec2(0.02, 0.01) * u_seconds;
    v_position = vec4(local + u_offset, a_layer.y);
    v_uv = vec4(north_up * a_layer.x, a_layer.y > 0.5 ? ripples : grain);
    v_flat = vec4(a_mask_uv, (u_to_shadows * vec4(v_position.xyz, 1.0)).xy);
    v_tile = unpack_tile(a_tiles.x);
    v_mask = unpack_tile(a_tiles.y);
    v_sunlight = sunlight(normalize(a_normal));
    v_skylight = skylight(normalize(a_normal));
    gl_Position = u_projection * vec4(v_position.xyz, 1.0);
}
