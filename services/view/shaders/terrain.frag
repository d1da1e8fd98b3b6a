// One layer of terrain; with MASKED, one that covers only a part of its cell.

uniform sampler2D u_noise;
uniform sampler2D u_shadows;
uniform vec3 u_to_sun;

varying vec4 v_position;
varying vec4 v_uv;
varying vec4 v_flat;
varying vec4 v_tile;
varying vec4 v_mask;
varying vec3 v_sunlight;
varying vec3 v_skylight;

// Ripples that mirror the sky at a glancing angle, and glint in the sun.
vec3 water(vec3 colour, vec3 noise, vec3 ray, vec3 sun) {
    vec3 mirrored = reflect(ray, normalize(vec3(noise.rb - 0.5, 2.2)));
    float glancing = 1.0 - abs(mirrored.z);
    float glint = pow(max(dot(mirrored, u_to_sun), 0.0), 150.0);
    return mix(colour, u_fog_colour, 0.05 + 0.55 * glancing * glancing * glancing * glancing) + glint * sun;
}

void main() {
    vec3 noise = texture2D(u_noise, v_uv.zw).rgb;
    float cover = 1.0;
#ifdef MASKED
    cover -= sample_tile(v_mask, v_flat.xy, false).r;
#endif
    float range = length(v_position.xyz);
    float nearby = clamp(6.0 - 6.0 * max(abs(v_flat.z), abs(v_flat.w)), 0.0, 1.0);
    vec3 sun = v_sunlight * (1.0 - nearby * texture2D(u_shadows, 0.5 + 0.5 * v_flat.zw).r);
    vec3 colour = sample_tile(v_tile, v_uv.xy, true).rgb * (v_skylight + sun);
    if (v_position.w > 0.5) {
        colour = water(colour, noise, v_position.xyz / range, sun);
    } else {
        colour *= 0.78 + 0.44 * noise.g;  // a grain, since the textures are stretched over many metres
    }
    gl_FragColor = vec4(mix(colour, u_fog_colour, fog_at(range)), 1.0) * cover;
}
