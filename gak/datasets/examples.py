"""A small file in each table layout, to download and imitate. Both hold the same four series."""

EXAMPLES = {
    "wide.csv": b"""\
label,t1,t2,t3,t4,t5
peak,0.1,0.9,2.1,0.8,0.2
peak,0.2,1.9,1.1,0.1,
ramp,0.1,0.6,1.1,1.4,2.1
ramp,0.2,0.7,1.5,1.9,
""",
    "long.csv": b"""\
id,time,value,label
1,1,0.1,peak
1,2,0.9,peak
1,3,2.1,peak
1,4,0.8,peak
1,5,0.2,peak
2,1,0.2,peak
2,2,1.9,peak
2,3,1.1,peak
2,4,0.1,peak
3,1,0.1,ramp
3,2,0.6,ramp
3,3,1.1,ramp
3,4,1.4,ramp
3,5,2.1,ramp
4,1,0.2,ramp
4,2,0.7,ramp
4,3,1.5,ramp
4,4,1.9,ramp
""",
}
