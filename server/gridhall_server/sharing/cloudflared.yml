# Without this file, cloudflared would read the user's own, and put the services in that one on the new public name.
no-autoupdate: true
