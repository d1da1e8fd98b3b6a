// With OUTLINE, plain white, for the shadows. With LAMPS, lit by them wherever the vertices are indoors.
// With DYED, a face that names a palette has an image of indices.

uniform mat4 u_near_lamps;  // a column each: position and reach
uniform mat4 u_near_colours;
uniform mat4 u_far_lamps;
uniform mat4 u_far_colours;
uniform float u_solid;

varying vec3 v_position;
varying vec3 v_normal;
varying vec2 v_uv;
varying vec4 v_tile;
varying vec4 v_tint;
varying vec4 v_light;
varying vec4 v_flags;

vec3 lamplight(mat4 lamps, mat4 colours, vec3 normal) {
    vec3 light = vec3(0.0);
    for (int lamp = 0; lamp < 4; lamp++) {
        vec3 toward = lamps[lamp].xyz - v_position;
        float range = max(length(toward), 0.01);
        float nearness = max(1.0 - range / lamps[lamp].w, 0.0);
        light += colours[lamp].rgb * nearness * nearness * (0.35 + 0.65 * max(dot(normal, toward) / range, 0.0));
    }
    return light;
}

vec4 shaded(vec4 texel) {
    texel /= mix(1.0, texel.a, u_solid);  // a clip map's filtered edge would otherwise be dark
    vec3 light = v_light.rgb;
#ifdef LAMPS
    vec3 normal = v_normal / max(length(v_normal), 1e-9);  // drivers differ over normalize(0)
    vec3 lamps = lamplight(u_near_lamps, u_near_colours, normal) + lamplight(u_far_lamps, u_far_colours, normal);
    light += v_light.w * lamps / (1.0 + lamps.r);  // eases off, and so keeps its hue
#endif
    vec3 colour = texel.rgb * v_tint.rgb * light * v_tint.a;
    float alpha = texel.a * v_tint.a;
    vec4 fogged = vec4(mix(colour, u_fog_colour * alpha, fog_at(length(v_position))), alpha);
    return v_flags.z > 0.5 ? vec4(colour, 0.0) : fogged;
}

void main() {
    vec4 texel = sample_tile(v_tile, v_uv, v_flags.x > 0.5);
#ifdef DYED
    vec4 steps = vec4(dFdx(v_uv), dFdy(v_uv));
    if (v_flags.w > -0.5) {
        texel = sample_dyed(v_tile, v_uv, steps, v_flags.x > 0.5, v_flags.w);
    }
#endif
    if (v_flags.y > 0.5 && texel.a < 0.35) {
        discard;
    }
#ifdef OUTLINE
    gl_FragColor = vec4(1.0);
#else
    gl_FragColor = shaded(texel);
#endif
}
