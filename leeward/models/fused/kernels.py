"""Draft kernels of the fused model."""

# ruff: noqa
# mypy: ignore-errors
import numpy as np
from leeward.models.jit import kernel, inline

u8 = np.uint8
f32 = np.float32
i16 = np.int16
u16 = np.uint16
i32 = np.int32


@inline
def gap(a, b):
    return u8(max(a, b) - min(a, b))


@inline
def sadd(a, b):
    return u8(a + min(b, u8(255 - a)))


@kernel
def to_planes(pic, out):
    p = pic.reshape(-1)
    o = out.reshape(3, -1)
    Y = o[0]
    U = o[1]
    V = o[2]
    for i in range(Y.size):
        b = i32(p[3 * i])
        g = i32(p[3 * i + 1])
        r = i32(p[3 * i + 2])
        y = i32(29 * b + 150 * g + 77 * r + 128) >> 8
        Y[i] = y
        U[i] = min(max(i32(128 + (i32(3 * (b - y)) >> 2)), i32(0)), i32(255))
        V[i] = min(max(i32(128 + (i32(3 * (r - y)) >> 2)), i32(0)), i32(255))


@kernel
def match(planes, samples, out):
    p = planes.reshape(3, -1)
    n = p.shape[1]
    o = out.reshape(-1)
    best = np.empty(4096, u8)
    for a in range(0, n, 4096):
        b = min(n, a + 4096)
        Y = p[0, a:b]
        U = p[1, a:b]
        V = p[2, a:b]
        sec = o[a:b]
        best[:] = 255
        sec[:] = 255
        for s in range(samples.shape[0]):
            y = samples[s, 0, a:b]
            u = samples[s, 1, a:b]
            v = samples[s, 2, a:b]
            for i in range(Y.size):
                d = sadd(gap(Y[i], y[i]), sadd(gap(U[i], u[i]), gap(V[i], v[i])))
                sec[i] = min(sec[i], max(d, best[i]))
                best[i] = min(best[i], d)


@kernel
def score(d, planes, bg, noise, base, rel, k, shade, cap, out):
    d = d.reshape(-1)
    o = out.reshape(-1)
    n = noise.reshape(-1)
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    Y = p[0]
    U = p[1]
    V = p[2]
    y = m[0]
    u = m[1]
    v = m[2]
    for i in range(d.size):
        t = base + rel * y[i] + k * n[i]
        r = f32(Y[i]) / (y[i] + f32(1))
        c = abs(f32(U[i]) - f32(128) - r * (u[i] - f32(128))) + abs(
            f32(V[i]) - f32(128) - r * (v[i] - f32(128))
        )
        s = shade * y[i] * max(f32(0), f32(1) - c * f32(1 / 12)) if (r < f32(1)) & (r > f32(0.45)) else f32(0)
        o[i] = u8(i32(min(f32(64) * f32(d[i]) / (t + s), cap)))


@kernel
def learn_samples(planes, sample, dice, rate, shift):
    p = planes.reshape(3, -1)
    n = p.shape[1]
    a = max(0, -shift)
    b = min(n, n - shift)
    r = rate.reshape(-1)[a:b]
    for c in range(3):
        s = sample[c, a:b]
        f = p[c, a + shift : b + shift]
        for i in range(s.size):
            new = f[i]
            old = s[i]
            s[i] = new if dice[i] < r[i] else old


@kernel
def learn_mean(planes, bg, d, noise, free, a, an, clip):
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    fr = free.reshape(-1)
    d = d.reshape(-1)
    n = noise.reshape(-1)
    for c in range(3):
        f = p[c]
        b = m[c]
        for i in range(f.size):
            b[i] += a * f32(fr[i]) * (f32(f[i]) - b[i])
    for i in range(d.size):
        n[i] += an * f32(fr[i]) * (min(f32(d[i]), clip * n[i] + f32(4)) - n[i])


@kernel
def replace(planes, samples, bg, mask):
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    k = mask.reshape(-1)
    idx = np.flatnonzero(k)
    for c in range(3):
        for i in idx:
            m[c, i] = p[c, i]
        for s in range(0, samples.shape[0]):
            for i in idx:
                samples[s, c, i] = p[c, i]


@kernel
def moments(Yp, cell, out):
    # Yp padded by 1; out (14,h,w)
    h, w = out.shape[1:]
    W = w * cell
    F = np.empty((4, W), f32)
    acc = np.empty((14, W), f32)
    for cy in range(h):
        acc[:] = 0
        for y in range(cy * cell, cy * cell + cell):
            a = Yp[y]
            b = Yp[y + 1]
            c = Yp[y + 2]
            for x in range(W):
                m = i32(b[x + 1])
                t = i32(m + 3)
                F[0, x] = m
                F[1, x] = abs(i32(i32(b[x + 2]) - i32(b[x])))
                F[2, x] = abs(i32(i32(c[x + 1]) - i32(a[x + 1])))
                F[3, x] = i32(
                    (a[x] >= t)
                    + 2 * (a[x + 1] >= t)
                    + 4 * (a[x + 2] >= t)
                    + 8 * (b[x + 2] >= t)
                    + 16 * (c[x + 2] >= t)
                    + 32 * (c[x + 1] >= t)
                    + 64 * (c[x] >= t)
                    + 128 * (b[x] >= t)
                )
            e = 4
            for i in range(4):
                for x in range(W):
                    acc[i, x] += F[i, x]
                for j in range(i + 1):
                    for x in range(W):
                        acc[e, x] += F[i, x] * F[j, x]
                    e += 1
        for e in range(14):
            if cell == 2:
                for x in range(w):
                    out[e, cy, x] = acc[e, 2 * x] + acc[e, 2 * x + 1]
            else:
                for x in range(w):
                    out[e, cy, x] = acc[e, 4 * x] + acc[e, 4 * x + 1] + acc[e, 4 * x + 2] + acc[e, 4 * x + 3]


@kernel
def window(a, scale):
    n, h, w = a.shape
    out = np.empty(a.shape, f32)
    t = np.empty(w + 2, f32)
    for e in range(n):
        for y in range(h):
            p = a[e, max(y - 1, 0)]
            q = a[e, y]
            r = a[e, min(y + 1, h - 1)]
            for x in range(w):
                t[x + 1] = f32(p[x]) + f32(q[x]) + f32(r[x])
            t[0] = t[1]
            t[w + 1] = t[w]
            for x in range(w):
                out[e, y, x] = (t[x] + t[x + 1] + t[x + 2]) * scale
    return out


@kernel
def covs(m, ridge):
    n = m.shape[1]
    out = np.empty((10, n), f32)
    e = 0
    for i in range(4):
        for j in range(i + 1):
            r = ridge[i] if i == j else f32(0)
            for x in range(n):
                out[e, x] = m[4 + e, x] - m[i, x] * m[j, x] + r
            e += 1
    return out


@kernel
def det(C):
    out = np.empty(C.shape[1], f32)
    for x in range(out.size):
        a = C[0, x]
        b = C[1, x]
        c = C[2, x]
        d = C[3, x]
        e = C[4, x]
        f = C[5, x]
        g = C[6, x]
        h = C[7, x]
        i = C[8, x]
        j = C[9, x]
        r = f32(1) / a
        c -= b * b * r
        e -= d * b * r
        f -= d * d * r
        h -= g * b * r
        i -= g * d * r
        j -= g * g * r
        r = f32(1) / c
        f -= e * e * r
        i -= h * e * r
        j -= h * h * r
        out[x] = a * c * (f * j - i * i)
    return out


@kernel
def hists(half, table, out):
    h, w = out.shape[1:]
    row = np.empty((w, 2), np.uint64)
    by = row.view(u8)
    idx = np.empty((2, 2 * w), u16)
    for cy in range(h):
        for j in range(2):
            Y = half[0, 2 * cy + j]
            U = half[1, 2 * cy + j]
            V = half[2, 2 * cy + j]
            for x in range(2 * w):
                idx[j, x] = (
                    ((Y[x] >> 3) << 10)
                    | ((min(max(U[x], 64), 191) - 64) >> 2 << 5)
                    | ((min(max(V[x], 64), 191) - 64) >> 2)
                )
        for x in range(w):
            for q in range(2):
                row[x, q] = (
                    table[idx[0, 2 * x], q]
                    + table[idx[0, 2 * x + 1], q]
                    + table[idx[1, 2 * x], q]
                    + table[idx[1, 2 * x + 1], q]
                )
        for b in range(16):
            for x in range(w):
                out[b, cy, x] = by[x, b]


@kernel
def novelty(h, mean, dev, k):
    out = np.zeros(h.shape[1], f32)
    for b in range(h.shape[0]):
        for x in range(out.size):
            out[x] += max(f32(0), h[b, x] - mean[b, x] - k * dev[b, x])
    return out


@kernel
def blend(m, x, rate):
    for b in range(m.shape[0]):
        for i in range(rate.size):
            m[b, i] += rate[i] * (x[b, i] - m[b, i])


@kernel
def blend2(m, dev, x, rate, rd):
    for b in range(m.shape[0]):
        for i in range(rate.size):
            e = x[b, i] - m[b, i]
            m[b, i] += rate[i] * e
            dev[b, i] += rd[i] * (abs(e) + f32(1e-6) - dev[b, i])


@kernel
def runs_of(mask, value, diag):
    h, w = mask.shape
    R = np.empty((h * (w // 2 + 1), 4), i32)
    n = 0
    pa = 0
    pb = 0
    for y in range(h):
        row = mask[y]
        a = n
        cnt = u16(0)
        for x in range(w):
            cnt = u16(cnt + (row[x] == value))
        x = 0
        if cnt == w:
            R[n, 0] = y
            R[n, 1] = 0
            R[n, 2] = w
            R[n, 3] = n
            n += 1
            cnt = 0
        while cnt > 0:
            while row[x] != value:
                x += 1
            s = x
            while x < w and row[x] == value:
                x += 1
            R[n, 0] = y
            R[n, 1] = s
            R[n, 2] = x
            R[n, 3] = n
            n += 1
            cnt -= x - s
        j = pa
        for i in range(a, n):
            while j < pb and R[j, 2] + diag <= R[i, 1]:
                j += 1
            q = j
            while q < pb and R[q, 1] < R[i, 2] + diag:
                r = q
                while R[r, 3] != r:
                    R[r, 3] = R[R[r, 3], 3]
                    r = R[r, 3]
                t = i
                while R[t, 3] != t:
                    t = R[t, 3]
                R[max(r, t), 3] = min(r, t)
                q += 1
        pa = a
        pb = n
    c = 0
    for i in range(n):
        if R[i, 3] == i:
            R[i, 3] = c
            c += 1
        else:
            R[i, 3] = R[R[i, 3], 3]
    return R[:n], c


@kernel
def paint(R, keep, out):
    for i in range(len(R)):
        if keep[R[i, 3]]:
            out[R[i, 0], R[i, 1] : R[i, 2]] = 255


@kernel
def fill_holes(mask, ev, lim, evmin):
    R, c = runs_of(mask, 0, 0)
    h, w = mask.shape
    area = np.zeros(c, np.int64)
    s = np.zeros(c, np.int64)
    ok = np.ones(c, np.bool_)
    for i in range(len(R)):
        y, a, b, l = R[i]
        area[l] += b - a
        if y == 0 or y == h - 1 or a == 0 or b == w:
            ok[l] = False
    for i in range(len(R)):
        y, a, b, l = R[i]
        if ok[l]:
            for x in range(a, b):
                s[l] += ev[y, x]
    paint(R, ok & ((area < lim) | (s > evmin * area)), mask)


@kernel
def total(R, c, img, sh):
    s = np.zeros(c, f32)
    for i in range(len(R)):
        y, a, b, l = R[i]
        t = f32(0)
        row = img[y >> sh]
        for x in range(a, b):
            t += f32(row[np.uint32(x >> sh)])
        s[l] += t
    return s


@kernel
def outline(R, c, mask, p, bg, r):
    h, w = mask.shape
    s = np.zeros((4, c), f32)
    for i in range(len(R)):
        y, a, b, l = R[i]
        for x in range(a, b):
            if a < x < b - 1 and 0 < y < h - 1 and mask[y - 1, x] and mask[y + 1, x]:
                continue
            for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                if 0 <= y + dy < h and 0 <= x + dx < w and mask[y + dy, x + dx] == 0:
                    yo = min(max(y + r * dy, 0), h - 1)
                    xo = min(max(x + r * dx, 0), w - 1)
                    yi = min(max(y - r * dy, 0), h - 1)
                    xi = min(max(x - r * dx, 0), w - 1)
                    ef = f32(0)
                    eb = f32(0)
                    ed = f32(0)
                    for k in range(3):
                        u = f32(p[k, yi, xi]) - f32(p[k, yo, xo])
                        v = bg[k, yi, xi] - bg[k, yo, xo]
                        ef += abs(u)
                        eb += abs(v)
                        ed += abs(u - v)
                    s[0, l] += 1
                    s[1, l] += ef
                    s[2, l] += eb
                    s[3, l] += ed
    return s


@kernel
def structure(R, c, Y, B):
    h, w = Y.shape
    s = np.zeros((3, c), f32)
    for i in range(len(R)):
        y, a, b, l = R[i]
        y0 = max(y - 1, 0)
        y1 = min(y + 1, h - 1)
        ff = f32(0)
        bb = f32(0)
        fb = f32(0)
        for x in range(np.uint32(max(a, 1) - 1), np.uint32(max(min(b, w - 1) - 1, 0))):
            fx = f32(Y[y, x + 2]) - f32(Y[y, x])
            fy = f32(Y[y1, x + 1]) - f32(Y[y0, x + 1])
            bx = B[y, x + 2] - B[y, x]
            by = B[y1, x + 1] - B[y0, x + 1]
            F = fx * fx + fy * fy + f32(16)
            G = bx * bx + by * by + f32(16)
            n = f32(1) / np.sqrt(np.sqrt(F * G))
            fb += (fx * bx + fy * by) * n
            ff += np.sqrt(F) - f32(4)
            bb += np.sqrt(G) - f32(4)
        s[0, l] += fb
        s[1, l] += ff
        s[2, l] += bb
    return s


@kernel
def cost(Y, B, dx, dy, m):
    h, w = Y.shape
    t = 0
    for y in range(m, h - m, 6):
        a = Y[y + dy, m + dx : w - m + dx]
        b = B[y, m : w - m]
        s = i32(0)
        for x in range(a.size):
            s = i32(s + min(gap(a[x], b[x]), u8(24)))
        t += s
    return t


@kernel
def find_shift(Y, B, m, acc):
    c0 = cost(Y, B, 0, 0, m)
    best = c0
    bx = 0
    by = 0
    for step in (4, 2, 1, 1):
        for it in range(3):
            cx = bx
            cy = by
            for dy in (-step, 0, step):
                for dx in (-step, 0, step):
                    if (dx or dy) and abs(cx + dx) <= m and abs(cy + dy) <= m:
                        c = cost(Y, B, cx + dx, cy + dy, m)
                        if c < best:
                            best = c
                            bx = cx + dx
                            by = cy + dy
            if bx == cx and by == cy:
                break
    return (bx, by) if best < acc * c0 else (0, 0)


@kernel
def apply_gain(pic, g):
    h, w = g.shape[:2]
    out = np.empty_like(pic)
    row = np.empty(w * 12, f32)
    p = pic.reshape(h * 4, -1)
    o = out.reshape(h * 4, -1)
    for cy in range(h):
        for x in range(w):
            for j in range(4):
                for c in range(3):
                    row[12 * x + 3 * j + c] = g[cy, x, c]
        for y in range(4 * cy, 4 * cy + 4):
            for x in range(w * 12):
                o[y, x] = u8(i32(min(f32(p[y, x]) * row[x] + f32(0.5), f32(255))))
    return out


@kernel
def agree(Y, B):
    # half-res; per cell sums of gradient products
    H, W = Y.shape
    out = np.zeros((3, H // 2, W // 2), f32)
    t = np.zeros((3, W), f32)
    for y in range(H):
        y1 = min(y + 1, H - 1)
        for x in range(W - 1):
            fx = f32(Y[y, x + 1]) - f32(Y[y, x])
            fy = f32(Y[y1, x]) - f32(Y[y, x])
            bx = B[y, x + 1] - B[y, x]
            by = B[y1, x] - B[y, x]
            t[0, x] = fx * bx + fy * by
            t[1, x] = fx * fx + fy * fy
            t[2, x] = bx * bx + by * by
        for e in range(3):
            for x in range(W // 2):
                out[e, y // 2, x] += t[e, 2 * x] + t[e, 2 * x + 1]
    return out


@kernel
def cost2(Y, B, dx, dy, m, st):
    h, w = Y.shape
    t = 0
    for y in range(m, h - m - 2, st):
        a = Y[y + dy, m + dx : w - m + dx]
        b = B[y, m : w - m]
        a2 = Y[y + dy + 2, m + dx + 2 : w - m + dx]
        b2 = B[y + 2, m + 2 : w - m]
        a3 = a[2:]
        b3 = b[2:]
        s = i32(0)
        for x in range(a2.size):
            e = i16(i16(a[x]) - i16(b[x]))
            s = i32(
                s
                + min(
                    i16(abs(i16(e - i16(a2[x]) + i16(b2[x]))) + abs(i16(e - i16(a3[x]) + i16(b3[x])))),
                    i16(40),
                )
            )
        t += s
    return t


@kernel
def find_shift2(Y, B, y4, b4, acc):
    m = 22
    c0 = cost2(Y, B, 0, 0, m, 6)
    best = 1 << 60
    bx = 0
    by = 0
    for dy in range(-5, 6):
        for dx in range(-5, 6):
            c = cost2(y4, b4, dx, dy, 5, 3)
            if c < best:
                best = c
                bx = 4 * dx
                by = 4 * dy
    best = cost2(Y, B, bx, by, m, 6)
    if best > c0:
        best = c0
        bx = 0
        by = 0
    for step in (2, 1):
        for it in range(3):
            cx = bx
            cy = by
            for dy in (-step, 0, step):
                for dx in (-step, 0, step):
                    if (dx or dy) and abs(cx + dx) <= m and abs(cy + dy) <= m:
                        c = cost2(Y, B, cx + dx, cy + dy, m, 6)
                        if c < best:
                            best = c
                            bx = cx + dx
                            by = cy + dy
            if bx == cx and by == cy:
                break
    return (bx, by) if best < acc * c0 else (0, 0)


@kernel
def learn_robust(planes, bg, d, noise, free, a, an, clip, c2):
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    fr = free.reshape(-1)
    d = d.reshape(-1)
    n = noise.reshape(-1)
    for c in range(3):
        f = p[c]
        b = m[c]
        for i in range(f.size):
            b[i] += a * f32(fr[i]) * min(max(f32(f[i]) - b[i], -c2), c2)
    for i in range(d.size):
        n[i] += an * f32(fr[i]) * (min(f32(d[i]), clip * n[i] + f32(2)) - n[i])


@kernel
def far(planes, bg, out):
    o = out.reshape(-1)
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    Y = p[0]
    U = p[1]
    V = p[2]
    y = m[0]
    u = m[1]
    v = m[2]
    for i in range(o.size):
        o[i] = u8(i32(min(abs(f32(Y[i]) - y[i]) + abs(f32(U[i]) - u[i]) + abs(f32(V[i]) - v[i]), f32(255))))


@kernel
def score2(d, dm, planes, bg, noise, mad, g, gm, extra, base, rel, k, km, shade, cap, out):
    d = d.reshape(-1)
    dm = dm.reshape(-1)
    mad = mad.reshape(-1)
    g = g.reshape(-1)
    gm = gm.reshape(-1)
    extra = extra.reshape(-1)
    o = out.reshape(-1)
    n = noise.reshape(-1)
    p = planes.reshape(3, -1)
    m = bg.reshape(3, -1)
    Y = p[0]
    U = p[1]
    V = p[2]
    y = m[0]
    u = m[1]
    v = m[2]
    for i in range(d.size):
        r = f32(Y[i]) / (y[i] + f32(1))
        c = abs(f32(U[i]) - f32(128) - r * (u[i] - f32(128))) + abs(
            f32(V[i]) - f32(128) - r * (v[i] - f32(128))
        )
        s = shade * y[i] * max(f32(0), f32(1) - c * f32(1 / 12)) if (r < f32(1)) & (r > f32(0.45)) else f32(0)
        t = base + rel * y[i] + s + extra[i]
        o[i] = u8(
            i32(
                min(
                    f32(64) * max(g[i] * f32(d[i]) / (t + k * n[i]), gm[i] * f32(dm[i]) / (t + km * mad[i])),
                    cap,
                )
            )
        )


@kernel
def quant(n, d, free, up, dn, fl):
    n = n.reshape(-1)
    d = d.reshape(-1)
    free = free.reshape(-1)
    for i in range(n.size):
        n[i] = max(f32(0), n[i] + (n[i] + fl) * f32(free[i]) * (up if f32(d[i]) > n[i] else -dn))
