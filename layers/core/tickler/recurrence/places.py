"""Names for zones and regions that the tz database and the holidays package lack."""

# Zone, then the other names that people use for it.
_ZONE_NAMES = """
UTC: utc, gmt, z, zulu, greenwich mean, universal, coordinated universal
America/New_York: et, est, edt, eastern, us eastern, east coast, nyc, ny, new york city, boston
America/New_York: washington dc, dc, philadelphia, philly, miami, atlanta, baltimore, pittsburgh
America/New_York: charlotte, orlando, tampa, raleigh, cleveland, cincinnati, columbus, brooklyn
America/New_York: buffalo, jacksonville, manhattan, massachusetts, new jersey, pennsylvania, ohio
America/New_York: virginia, north carolina, south carolina, maryland, connecticut, maine, vermont
America/New_York: new hampshire, rhode island, delaware, west virginia, florida
America/New_York: knoxville, chattanooga, johnson city, kingsport, lexington, tallahassee
America/Chicago: pensacola, destin, panama city beach, fort walton beach, evansville, gary
America/Chicago: bowling green, paducah, owensboro, sioux falls, fargo
America/Denver: rapid city, scottsbluff
America/Los_Angeles: coeur dalene, spokane, reno, san fran
America/Detroit: michigan
America/Indiana/Indianapolis: indiana
America/Kentucky/Louisville: kentucky
America/Chicago: ct, cst, cdt, central, us central, dallas, houston, austin, san antonio, texas
America/Chicago: fort worth, minneapolis, st louis, kansas city, new orleans, nashville, memphis
America/Chicago: milwaukee, oklahoma city, omaha, illinois, minnesota, wisconsin, iowa, missouri
America/Chicago: louisiana, alabama, mississippi, arkansas, oklahoma, kansas, nebraska, tennessee
America/Chicago: north dakota, south dakota
America/Denver: mt, mst, mdt, mountain, us mountain, salt lake city, albuquerque, boulder, el paso
America/Denver: colorado, utah, new mexico, montana, wyoming
America/Boise: idaho
America/Phoenix: arizona, tucson
America/Los_Angeles: pt, pst, pdt, pacific, us pacific, west coast, la, sf, san francisco, seattle
America/Los_Angeles: san diego, las vegas, vegas, sacramento, oakland, bay area, palo alto
America/Los_Angeles: california, oregon, nevada, washington state
America/Anchorage: akst, akdt, alaska
Pacific/Honolulu: hst, hawaii
America/Toronto: ottawa, montreal, quebec, quebec city, ontario
America/Vancouver: british columbia
America/Edmonton: calgary, alberta
America/Winnipeg: manitoba
America/Regina: saskatchewan, saskatoon
America/Halifax: adt, atlantic, nova scotia, new brunswick
America/St_Johns: nst, ndt, newfoundland
America/Mexico_City: guadalajara, cdmx
America/Sao_Paulo: brt, rio, rio de janeiro, brasilia, belo horizonte
America/Bogota: medellin
America/Guayaquil: quito
Europe/London: bst, british, british summer, england, scotland, wales, northern ireland, edinburgh
Europe/London: glasgow, manchester, liverpool, leeds, bristol, cardiff, belfast, oxford, sheffield
Europe/Dublin: irish, cork, galway
Europe/Lisbon: western european, porto, portugal
Europe/Paris: cet, cest, central european, french, lyon, marseille, toulouse, bordeaux
Europe/Berlin: german, germany, munich, munchen, hamburg, frankfurt, cologne, stuttgart, dusseldorf
Europe/Berlin: leipzig, dresden, bavaria, koln
Europe/Madrid: spain, barcelona, seville, bilbao, malaga
Atlantic/Canary: tenerife, canary islands, gran canaria, lanzarote
Europe/Madrid: mallorca, majorca, ibiza, alicante
Europe/Rome: milan, naples, florence, venice, turin
Europe/Amsterdam: rotterdam, hague, utrecht
Europe/Brussels: antwerp
Europe/Zurich: geneva, bern, basel
Europe/Warsaw: krakow
Europe/Stockholm: gothenburg
Europe/Athens: eet, eest, eastern european
Europe/Kyiv: kiev, ukraine, lviv
Europe/Istanbul: ankara
Europe/Moscow: msk
Africa/Johannesburg: sast, cape town, durban, pretoria
Africa/Lagos: wat, abuja
Africa/Casablanca: marrakesh, marrakech, rabat
Asia/Jerusalem: tel aviv
Asia/Dubai: abu dhabi
Asia/Qatar: doha
Asia/Riyadh: jeddah, mecca
Asia/Karachi: pkt, lahore, islamabad
Asia/Kolkata: indian, mumbai, bombay, delhi, new delhi, bangalore, bengaluru, chennai, hyderabad
Asia/Kolkata: pune, ahmedabad, calcutta, jaipur, goa
Asia/Bangkok: ict, phuket, chiang mai
Asia/Ho_Chi_Minh: hanoi, saigon, ho chi minh city
Asia/Jakarta: wib
Asia/Makassar: bali
Asia/Singapore: sgt
Asia/Kuala_Lumpur: malaysia
Asia/Manila: pht
Asia/Hong_Kong: hkt
Asia/Shanghai: china, beijing, shenzhen, guangzhou, chengdu, wuhan, hangzhou
Asia/Seoul: kst, busan
Asia/Tokyo: jst, tokio, osaka, kyoto, yokohama, sapporo
Australia/Sydney: aet, aest, aedt, australian eastern, canberra, new south wales, nsw
Australia/Brisbane: queensland, gold coast
Australia/Adelaide: acst, acdt, south australia
Australia/Perth: awst, western australia
Australia/Hobart: tasmania
Pacific/Auckland: nzt, nzst, nzdt, new zealand, nz, wellington, christchurch
America/Argentina/Buenos_Aires: argentina
America/Santiago: chile
"""

ZONE_NAMES = {
    name: line.partition(": ")[0]
    for line in _ZONE_NAMES.strip().splitlines()
    for name in line.partition(": ")[2].split(", ")
}

# Each option's label is itself a name that can be resolved.
SHARED_NAMES = {
    "ist": {"India": "Asia/Kolkata", "Ireland": "Europe/Dublin", "Israel": "Asia/Jerusalem"},
    "ast": {
        "Halifax": "America/Halifax",
        "Puerto Rico": "America/Puerto_Rico",
        "Riyadh": "Asia/Riyadh",
    },
    "gst": {"Dubai": "Asia/Dubai", "South Georgia": "Atlantic/South_Georgia"},
    "portland": {"Portland, Oregon": "America/Los_Angeles", "Portland, Maine": "America/New_York"},
    "washington": {"Washington DC": "America/New_York", "Washington State": "America/Los_Angeles"},
    "georgia": {"Atlanta": "America/New_York", "Tbilisi": "Asia/Tbilisi"},
    "birmingham": {
        "Birmingham, England": "Europe/London",
        "Birmingham, Alabama": "America/Chicago",
    },
    "cambridge": {
        "Cambridge, England": "Europe/London",
        "Cambridge, Massachusetts": "America/New_York",
    },
    "cordoba": {"Spain": "Europe/Madrid", "Argentina": "America/Argentina/Buenos_Aires"},
    "san jose": {"San Jose, California": "America/Los_Angeles", "Costa Rica": "America/Costa_Rica"},
    "st petersburg": {"Moscow": "Europe/Moscow", "St Petersburg, Florida": "America/New_York"},
}

# The tz database has Etc/GMT zones for whole hours only. These zones keep their offset all year.
ODD_OFFSETS = {
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+8:45": "Australia/Eucla",
    "+9:30": "Australia/Darwin",
    "-9:30": "Pacific/Marquesas",
}

COUNTRY_NAMES = {
    **dict.fromkeys(("uk", "united kingdom", "britain", "great britain"), "GB"),
    **dict.fromkeys(("us", "usa", "america", "united states of america"), "US"),
    **dict.fromkeys(("south korea", "korea"), "KR"),
    "north korea": "KP",
    "uae": "AE",
    "holland": "NL",
    "czechia": "CZ",
    "turkiye": "TR",
    "deutschland": "DE",
    "myanmar": "MM",
    "ivory coast": "CI",
    "nz": "NZ",
}

# The holidays package knows these by their local names only.
REGION_NAMES = {
    "bavaria": "DE-BY",
    "hesse": "DE-HE",
    "lower saxony": "DE-NI",
    "north rhine westphalia": "DE-NW",
    "rhineland palatinate": "DE-RP",
    "saxony": "DE-SN",
    "saxony anhalt": "DE-ST",
    "thuringia": "DE-TH",
    "catalonia": "ES-CT",
    "andalusia": "ES-AN",
    "basque country": "ES-PV",
    "washington state": "US-WA",
    "washington dc": "US-DC",
}

# Postal codes, read only after a comma, with the zone in which most of the state lives.
US_STATES = {
    state: zone
    for zone, states in {
        "America/New_York": "ct dc de fl ga in ky ma md me mi nc nh nj ny oh pa ri sc va vt wv",
        "America/Chicago": "al ar ia il ks la mn mo ms nd ne ok sd tn tx wi",
        "America/Denver": "co id mt nm ut wy",
        "America/Phoenix": "az",
        "America/Los_Angeles": "ca nv or wa",
        "America/Anchorage": "ak",
        "Pacific/Honolulu": "hi",
    }.items()
    for state in states.split()
}
