uniform sampler2D u_noise;
uniform vec3 u_to_sun;
uniform vec3 u_sun_colour;
uniform float u_seconds;

varying vec3 v_ray;

void main() {
    vec3 ray = normalize(v_ray);
    float height = max(ray.z, 0.0);
    vec3 zenith = u_fog_colour * vec3(0.36, 0.58, 0.94);
    vec3 colour = mix(u_fog_colour, zenith, smoothstep(0.0, 0.75, sqrt(height) - 0.12));

    float sunward = max(dot(ray, u_to_sun), 0.0);
    colour += u_sun_colour * (0.25 * pow(sunward, 40.0) + smoothstep(0.9990, 0.9994, sunward));

    vec3 noise = texture2D(u_noise, 0.17 * ray.xy / (height + 0.16) + 0.001 * u_seconds).rgb;
    float cloud = smoothstep(0.54, 0.76, noise.r) * smoothstep(0.02, 0.14, height);
    vec3 cloud_colour = mix(u_fog_colour, u_sun_colour, 0.55) * (1.3 - 0.28 * noise.r);
    gl_FragColor = vec4(mix(colour, cloud_colour, 0.85 * cloud), 1.0);
}
