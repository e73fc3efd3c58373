"""Draft of the fused model."""

# ruff: noqa
# mypy: ignore-errors
import numpy as np, cv2, types
from leeward.models.fused.kernels import *

D = dict(
    N=16,
    mem=12.0,
    base=10.0,
    rel=0.04,
    kn=2.5,
    shade=0.15,
    cap=128.0,
    tn=8.0,
    nclip=3.0,
    tm=4.0,
    spread=0.3,
    warm=1.5,
    blind=1.5,
    young=0.5,
    cell=2,
    tr=6.0,
    kd=1.0,
    tl=8.0,
    lclip=3.0,
    fc=0.1,
    fh=0.03,
    fm=2.0,
    wc=1.0,
    wh=1.0,
    wm=1.0,
    leak=0.05,
    blur=5,
    t0=70.0,
    wr=8.0,
    zmid=3.0,
    zcap=6.0,
    wp=8.0,
    close=3,
    hole=100,
    holeev=24.0,
    keep=3.5,
    keepsm=20.0,
    keepold=2.5,
    minA=12,
    ghost=0.6,
    absorb=18.0,
    dil=3,
    shake=0.95,
    z0=1.0,
    z1=5.0,
    g0=0.6,
    g1=1.2,
    gm=1.0,
    km=2.5,
    rc=0.04,
    rcw=5,
    lobj=0.05,
    lc=0.1,
    q=0.7,
    qs=5.0,
    qp=0.6,
    wmax=2.0,
    soft=0.0,
    rob=1.0,
    c2=25.0,
    wl=0,
    gate=0,
    light=1,
    lr=9,
    dead=0.02,
    ncc=0.75,
    lj=0.08,
    lflat=0.1,
)


def palette():
    r = np.random.default_rng(0)
    X = np.c_[r.uniform(0, 255, 3000), r.laplace(0, 14, (3000, 2)) * 2]
    C = X[:16].copy()

    def mem(X):
        u = 1 / (((X[:, None] - C) ** 2).sum(2) + 1) ** 2
        return u / u.sum(1, keepdims=True)

    for _ in range(30):
        u = mem(X) ** 1.5
        C = u.T @ X / u.sum(0)[:, None]
    g = np.stack(
        np.meshgrid(
            np.arange(32) * 8 + 4, (np.arange(32) * 4 - 62) * 2, (np.arange(32) * 4 - 62) * 2, indexing="ij"
        ),
        -1,
    ).reshape(-1, 3)
    return np.round(mem(g) * 63).astype(u8).view(np.uint64)


TABLE = palette()
DICE = np.random.default_rng(1).integers(0, 255, 1 << 22, dtype=u8)


def half(a):
    return cv2.resize(a, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def box(a, n):
    return cv2.blur(a, (n, n))


class M:
    def __init__(s, **kw):
        assert not set(kw) - set(D), kw
        s.p = types.SimpleNamespace(**{**D, **kw})
        s.t = None

    def describe(s, P):
        p = s.p
        hp = half(P.reshape(-1, s.W)).reshape(3, s.H // 2, -1)
        mo = np.empty((14, s.h, s.w), f32)
        moments(
            cv2.copyMakeBorder(hp[0] if p.cell == 2 else P[0], 1, 1, 1, 1, cv2.BORDER_REPLICATE), p.cell, mo
        )
        C = covs(window(mo, f32(1 / 9 / p.cell**2)).reshape(14, -1), np.array([10, 10, 10, 400], f32))
        hi = np.empty((16, s.h, s.w), u8)
        hists(hp, TABLE, hi)
        return (
            C,
            window(hi, f32(1 / 9 / 252)).reshape(16, -1),
            window(half(hp.reshape(-1, s.W // 2)).reshape(3, s.h, s.w), f32(1 / 9)).reshape(3, -1),
        )

    def relight(s, pic, dt):
        p = s.p
        hf = half(pic)
        cm = half(hf).astype(f32) + 4
        g = cv2.cvtColor(hf, cv2.COLOR_BGR2GRAY)
        fb, ff, bb = window(agree(g, s.lg), f32(1 / 36))
        ncc = fb / np.sqrt((ff + 4) * (bb + 4))
        r3 = cv2.log(s.lc / cm)
        ratio = cv2.cvtColor(r3, cv2.COLOR_BGR2GRAY)
        e = ratio - s.gain
        free = s.freec
        tr = np.clip((ncc - p.ncc) * 5, 0, 1)
        sel = tr[::2, ::2] > 0.5
        if sel.sum() > 0.1 * sel.size:
            m = np.median(e[::2, ::2][sel])
            s.gain += m
            e -= m
            s.tint = np.median((r3[::2, ::2] - ratio[::2, ::2, None])[sel], 0)
        wt = tr * np.maximum(free, p.lobj) + p.lflat * free * (np.abs(e) < p.lj)
        X = cv2.merge([(s.gain + np.clip(e, -p.lc, p.lc)) * wt, wt])
        B = box(X, p.lr * 3)
        B = (B[..., 0] + 1e-3 * s.gain.mean()) / (B[..., 1] + 1e-3)
        A = box(X, p.lr)
        s.gain = box((A[..., 0] + 0.01 * B) / (A[..., 1] + 0.01), 3)
        G = s.gain[..., None] + s.tint
        s.wt = wt
        return apply_gain(pic, cv2.exp(G - np.clip(G, -p.dead, p.dead)))

    def apply(s, pic, t):
        p = s.p
        h0, w0 = pic.shape[:2]
        if h0 % 4 or w0 % 4:
            pic = cv2.copyMakeBorder(pic, 0, -h0 % 4, 0, -w0 % 4, cv2.BORDER_REPLICATE)
        H, W = pic.shape[:2]
        P = np.empty((3, H, W), u8)
        if s.t is None:
            s.H, s.W, s.h, s.w = H, W, H // 4, W // 4
            s.t = t
            s.age = 0
            s.n = 0
            s.rng = np.random.default_rng(0)
            to_planes(pic, P)
            s.S = np.repeat(P.reshape(1, 3, -1), p.N, 0)
            s.bg = P.astype(f32)
            s.noise = np.full((H, W), 3, f32)
            s.C, s.Hh, s.Mm = s.describe(P)
            s.dev = np.zeros_like(s.Hh)
            s.lev = np.zeros((3, s.h * s.w), f32)
            s.prev = np.zeros((H, W), u8)
            s.cov = np.zeros((s.h, s.w), f32)
            s.last = P
            s.freec = np.ones((s.h, s.w), f32)
            s.slot = 0
            s.gain = np.zeros((s.h, s.w), f32)
            s.tint = np.zeros(3, f32)
            s.mad = s.noise.copy()
            hf = half(pic)
            s.lc = half(hf).astype(f32) + 4
            s.lg = cv2.cvtColor(hf, cv2.COLOR_BGR2GRAY).astype(f32)
            return s.prev[:h0, :w0]
        dt = t - s.t
        s.t = t
        s.age += dt
        s.n += 1
        dx = dy = 0
        if p.shake and min(H, W) >= 64:
            Y = cv2.cvtColor(pic, cv2.COLOR_BGR2GRAY)
            B = cv2.convertScaleAbs(s.bg[0])
            dx, dy = find_shift2(Y, B, half(half(Y)), half(half(B)), p.shake)
            if dx or dy:
                pic = shifted(pic, dx, dy)
        if p.light:
            pic = s.relight(pic, dt)
        to_planes(pic, P)
        if dx or dy:
            for sl in (
                np.s_[:, : max(-dy, 0)],
                np.s_[:, H - max(dy, 0) :],
                np.s_[:, :, : max(-dx, 0)],
                np.s_[:, :, W - max(dx, 0) :],
            ):
                P[sl] = s.bg[sl]
        d = np.empty((H, W), u8)
        match(P, s.S, d)
        ev = np.empty_like(d)
        C, Hh, Mm = s.describe(P)
        dist = np.stack(
            [
                np.sqrt(np.maximum(np.log(det((C + s.C) * f32(0.5)) / np.sqrt(det(C) * det(s.C))), 0)),
                novelty(Hh, s.Hh, s.dev, f32(p.kd)),
                np.abs(Mm - s.Mm).sum(0),
            ]
        )
        fl = np.array([[p.fc], [p.fh], [p.fm]], f32)
        z3 = dist / (s.lev + fl)
        z = (np.array([p.wc, p.wh, p.wm], f32) / f32(p.wc + p.wh + p.wm) @ np.minimum(z3, 10)).reshape(
            s.h, s.w
        )
        dm = np.empty_like(d)
        far(P, s.bg, dm)
        up = lambda a: cv2.resize(a, (W, H))
        q = np.clip((z - p.z0) / (p.z1 - p.z0), 0, 1)
        con = box(cv2.dilate(half(half(d)), np.ones((p.rcw, p.rcw), u8)).astype(f32), 3) * f32(p.rc)
        score2(
            d,
            dm,
            P,
            s.bg,
            s.noise,
            s.mad,
            up(p.g0 + (p.g1 - p.g0) * q),
            up(p.gm * q),
            up(con),
            f32(p.base),
            f32(p.rel),
            f32(p.kn),
            f32(p.km),
            f32(p.shade),
            f32(p.cap),
            ev,
        )
        E = cv2.addWeighted(box(ev, p.blur), 1, s.prev, p.wp / 255, 0)
        raw = cv2.threshold(E, p.t0, 255, 0)[1]
        if p.close:
            raw = cv2.morphologyEx(raw, cv2.MORPH_CLOSE, np.ones((p.close, p.close), u8))
        R, c = runs_of(raw, 255, 1)
        out = np.zeros((H, W), u8)
        gone = None
        if c:
            A = np.bincount(R[:, 3], R[:, 2] - R[:, 1])
            zb = total(R, c, z, 2) / A
            ov = total(R, c, s.prev, 0) / A / 255
            ol = outline(R, c, raw, P, s.bg, 2)
            ag = total(R, c, s.cov, 2) / A
            ok = (A >= p.minA) & (zb > np.where(ov > 0.3, p.keepold, p.keep) + p.keepsm / A)
            mv = total(R, c, cv2.threshold(cv2.absdiff(P[0], s.last[0]), 12, 1, 0)[1], 0) / A
            gh = ok & (
                ((ol[1] < p.ghost * ol[2]) & (mv < 0.1)) | (ag > p.absorb * np.where(mv < 0.02, 1, 2.2))
            )
            s.feat = (R, c, A, zb, ov, ol, mv, ok, gh)
            ok &= ~gh
            paint(R, ok, out)
            if gh.any():
                gone = np.zeros_like(out)
                paint(R, gh, gone)
                gone = cv2.dilate(gone, np.ones((5, 5), u8))
            if ok.any():
                fill_holes(out, ev, p.hole, p.holeev)
        s.dbg = dict(ev=ev, z=z, z3=z3, raw=raw, P=P)
        cc = half(half(out))
        s.cov = np.where(cc > 0, s.cov + f32(dt), np.maximum(s.cov - f32(3 * dt), 0))
        fc = cv2.compare(cv2.dilate(cc, np.ones((p.dil, p.dil), u8)), 0, cv2.CMP_EQ)
        if p.gate:
            fc[(z > p.gate)] = 0
        warm = s.age < p.warm or s.n < 8
        if s.age < p.blind or s.n < 4:
            fc[:] = 255
        s.freec = fc.astype(f32) / 255
        fr = s.freec.ravel()
        free = cv2.resize(fc, (W, H), interpolation=cv2.INTER_NEAREST)

        def rate(T):
            return min(1, dt / min(T, dt + p.young * s.age))

        q = p.N * rate(p.mem)
        while q > 0:
            s.slot = (s.slot + 1) % p.N
            sh = 0
            if s.rng.random() < p.spread:
                sh = int(s.rng.integers(-1, 2) + W * s.rng.integers(-1, 2))
            learn_samples(
                P,
                s.S[s.slot],
                DICE[s.rng.integers(1 << 16) :],
                cv2.min(free, int(min(q, 1) * 255 + s.rng.random())),
                sh,
            )
            q -= 1
        learn_robust(P, s.bg, d, s.noise, free, f32(rate(p.tm) / 255), f32(0), f32(p.nclip), f32(p.c2))
        st = min(p.qs * rate(p.tn), 0.7) / 255
        quant(s.noise, d, free, f32(st * p.qp), f32(st * (1 - p.qp)), f32(2))
        quant(s.mad, dm, free, f32(st * p.qp), f32(st * (1 - p.qp)), f32(2))
        r = np.minimum(1, fr * f32(rate(p.tr)) * np.minimum(p.wmax, p.rob / (z.ravel() + 1e-3)))
        rl = np.maximum(fr, p.leak) * f32(min(0.7, p.qs * rate(p.tl)))
        rho = (C[[0, 2, 5, 9]] / s.C[[0, 2, 5, 9]]).max(0)
        rc = np.minimum(1, r * 2 / (1 + rho))
        if gone is not None:
            replace(P, s.S, s.bg, gone)
            g = cv2.dilate(half(half(gone)), None).ravel() > 0
            r[g] = 1
            rc[g] = 1
            s.cov.ravel()[g] = 0
        blend(s.C, C, rc)
        blend(s.Mm, Mm, r)
        blend2(s.Hh, s.dev, Hh, r, r)
        if s.n == 1:
            s.lev = dist.copy()
        s.lev = np.maximum(0, s.lev + (s.lev + fl * 0.5) * rl * ((dist > s.lev) - f32(1 - p.q)))
        if p.light:
            hf = half(pic)
            r2 = r.reshape(s.h, s.w)
            s.lc += r2[..., None] * (half(hf).astype(f32) + 4 - s.lc)
            s.lg = half(s.bg[0])
        s.prev = out
        s.last = P
        if warm:
            out = np.zeros_like(out)
        if dx or dy:
            out = shifted(out, -dx, -dy)
        return out[:h0, :w0]


def shifted(a, dx, dy):
    H, W = a.shape[:2]
    return cv2.copyMakeBorder(
        a[max(dy, 0) : H + min(dy, 0), max(dx, 0) : W + min(dx, 0)],
        max(-dy, 0),
        max(dy, 0),
        max(-dx, 0),
        max(dx, 0),
        cv2.BORDER_REPLICATE,
    )


from leeward.models.base import Model
from leeward.models.fused.parameters import FusedParameters


class FusedModel(Model[FusedParameters]):
    def _begin(self, picture):
        self._draft = M()
        self._clock = 0.0
        self._draft.apply(picture, 0.0)

    def _tune(self, sensitivity):
        k = 2 ** (1 - 2 * float(sensitivity.mean()))
        p = self._draft.p
        p.base = D["base"] * k
        p.keep = D["keep"] * k
        p.keepold = D["keepold"] * k

    def _segment(self, picture, elapsed):
        self._clock += elapsed
        return self._draft.apply(picture, self._clock).copy()
