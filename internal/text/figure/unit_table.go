package figure

// unitTable has a line for each dimension, and then one for each of its units: the name, the size, and the spellings.
// A spelling in lower case matches any case, and also with a plural s if it has three letters or more. After the size,
// "~" gives the customary size. After the name, "/" gives the time that the unit is per, and "|" its other meanings.
const unitTable = `
money
USD 1 usd us$ us_dollar 美元 美金
$|USD|CAD|AUD|NZD|HKD|SGD|TWD 1 $ dollar buck
cent 1/100 cent ¢ pence penny 美分
EUR 1 eur € euro 欧元 歐元
GBP 1 gbp £ 英镑 英鎊
CNY 1 cny rmb yuan renminbi 元 块钱 块 人民币 元人民币
¥|CNY|JPY 1 ¥ ￥
JPY 1 jpy yen 日元 円
HKD 1 hkd hk$ 港元 港币
CAD 1 cad c$ ca$ 加元
AUD 1 aud a$ au$ 澳元
NZD 1 nzd nz$
SGD 1 sgd s$
TWD 1 twd nt$ 新台币
CHF 1 chf franc
INR 1 inr ₹ Rs rupee
KRW 1 krw ₩ 韩元
MYR 1 myr RM ringgit
IDR 1 idr Rp rupiah
THB 1 thb ฿ baht 泰铢
PHP 1 ₱
BRL 1 brl r$
MXN 1 mxn mx$
ZAR 1 zar rand
KES 1 kes ksh
NGN 1 ngn ₦ naira
VND 1 vnd ₫
TRY 1 ₺
RUB 1 ₽ rouble ruble
ILS 1 ils ₪ shekel
CZK 1 czk kč
HUF 1 huf forint
SAR 1 SAR riyal
EGP 1 egp
AED 1 aed dirham
PLN 1 pln zł
SEK 1 sek
NOK 1 nok
DKK 1 dkk
kr|SEK|NOK|DKK 1 kr kronor kroner
share
% 1/100 % ％ percent per_cent pct percentage_point 个百分点 個百分點 prozent
‰ 1/1000 ‰
bp 1/10000 basis_point 个基点
fraction 1
折 1/10 折
multiple
times 1 x × fold 倍
time
ms 1/1000 ms millisecond 毫秒
s 1 s sec second 秒 秒钟 秒鐘 sekunden
min 60 min minute 分钟 分鐘 minuten minuto
h 3600 h hr hrs hour 小时 小時 个小时 個小時 个钟头 stunde stunden heure hora
day 86400 day 天 日 个自然日 自然日 calendar_day tage tagen jour día
week 604800 wk week 周 週 星期 个星期 woche wochen semaine semana
month 2629800~2592000 mo month 个月 個月 monat monate monaten mois meses
quarter 7889400~7776000 quarter 季度 个季度
year 31557600~31536000 yr yrs year annum 年 岁 周岁 歲 jahr jahre jahren año
workday
workday 1 business_day working_day workday trading_day 个工作日 工作日 個工作日 个交易日 交易日
data
bit 1/8 bit 比特
B 1 B byte 字节
kB 1e3~1024 kb kilobyte 千字节
MB 1e6~1048576 mb megabyte 兆字节
GB 1e9~1073741824 gb gigabyte gig 吉字节
TB 1e12~1099511627776 tb terabyte
PB 1e15~1125899906842624 pb petabyte
KiB 1024 kib
MiB 1048576 mib
GiB 1073741824 gib
TiB 1099511627776 tib
Mbit 125000 mbit megabit
Gbit 125000000 gbit gigabit
kbps/s 125 kbps
Mbps/s 125000 mbps
Gbps/s 125000000 gbps
length
nm 1e-9 nm nanometre nanometer 纳米
µm 1e-6 µm μm micron 微米
mm 1e-3 mm millimetre millimeter 毫米
cm 1e-2 cm centimetre centimeter 厘米 公分
m 1 m metre meter 米
km 1e3 km kilometre kilometer 公里 千米
kph/h 1e3 kph kmh
inch 0.0254 inch inches ″ 英寸 寸
ft 0.3048 ft foot feet 英尺
yard 0.9144 yd yard
mile 1609.344 mi mile 英里
mph/h 1609.344 mph
knot/h 1852 knot
area
m2 1 m² m2 ㎡ sqm sq_m square_metre square_meter 平方米 平米
km2 1e6 km² km2 square_kilometre square_kilometer 平方公里
in2 0.00064516 in² sq_in square_inch square_inches 平方英寸
cm2 1e-4 cm² cm2 square_centimetre square_centimeter 平方厘米
ft2 0.09290304 ft² sq_ft square_foot square_feet 平方英尺
hectare 1e4 hectare 公顷
acre 4046.8564224 acre 英亩
亩 2000/3 亩
volume
ml 1e-6 ml millilitre milliliter 毫升
l 1e-3 l litre liter litro 升 公升
m3 1 m³ m3 cubic_metre cubic_meter 立方米
gallon 0.003785411784 gal gallon 加仑
pint 0.000473176473 pint
quart 0.000946352946 quart
floz 0.0000295735295625 fl_oz fluid_ounce
lpm/min 1e-3 lpm
gpm/min 0.003785411784 gpm
gph/h 0.003785411784 gph
mass
mg 1e-6 mg milligram 毫克
g 1e-3 g gram gramme gramm 克
kg 1 kg kgs kilo kilogram kilogramm 公斤 千克
tonne 1e3 tonne ton 吨 噸
斤 1/2 斤
oz 0.028349523125 oz ounce 盎司
stone 6.35029318 stone
lb 0.45359237 lb lbs 磅
pound|lb|GBP 0.45359237 pound
power
mW 1e-3 mW milliwatt
W 1 w watt 瓦 瓦特
kW 1e3 kw kilowatt 千瓦
MW 1e6 MW megawatt 兆瓦
hp 745.7 hp horsepower 马力
energy
Wh 3600 wh watt_hour 瓦时
kWh 3600000 kwh kilowatt_hour 千瓦时 度电
MWh 3600000000 mwh
kJ 1e3 kj 千焦
kcal 4184 kcal calorie 千卡 大卡
voltage
V 1 V volt 伏 伏特
kV 1e3 kv 千伏
current
mA 1e-3 mA 毫安
A 1 A amp ampere 安培
charge
mAh 3.6 mah 毫安时
Ah 3600 Ah 安时
frequency
Hz 1 hz hertz 赫兹
kHz 1e3 khz
MHz 1e6 mhz
GHz 1e9 ghz
rpm 1/60 rpm
fps 1 fps
pressure
Pa 1 Pa pascal 帕
hPa 100 hpa mbar 百帕
kPa 1e3 kpa 千帕
MPa 1e6 mpa 兆帕
bar 1e5 bar 巴
psi 6894.757 psi
temperature
°C 1 °c °_c ℃ ºc degrees_celsius degree_celsius degrees_c celsius 摄氏度 攝氏度
°F 1 °f °_f ℉ ºf degrees_fahrenheit degree_fahrenheit degrees_f fahrenheit 华氏度
degree|°C|°F 1 ° degree
度|°C|degree|kWh 1 度
loudness
dB 1 db dba decibel 分贝
pixels
px 1 px pixel 像素
MP 1e6 mp megapixel
torque
Nm 1 Nm n·m newton_metre 牛米
light
lumen 1 lm lumen 流明
brightness
nit 1 nit 尼特
`
