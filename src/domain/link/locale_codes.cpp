#include "domain/link/locale_codes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "domain/base/ascii.hpp"

namespace tinyhop::link {
namespace {

// ISO 639-1, with the withdrawn codes that some systems still send.
constexpr std::string_view two_letter_languages =
    "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy "
    "da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu "
    "hy hz ia id ie ig ii ik in io is it iu iw ja ji jv jw ka kg ki kj kk kl km kn ko kr ks ku kv "
    "kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mo mr ms mt my na nb nd ne ng nl nn no nr "
    "nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg sh si sk sl sm sn so sq "
    "sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi "
    "yo za zh zu ";

// ISO 639-2's names for the same languages, which a tag never uses.
constexpr std::string_view longer_language_names =
    "aar abk afr aka alb amh ara arg arm asm ava ave aym aze bak bam baq bel ben bih bis bod bos "
    "bre bul bur cat ces cha che chi chu chv cor cos cre cym cze dan deu div dut dzo ell eng epo "
    "est eus ewe fao fas fij fin fra fre fry ful geo ger gla gle glg glv gre grn guj hat hau heb "
    "her hin hmo hrv hun hye ibo ice ido iii iku ile ina ind ipk isl ita jav jpn kal kan kas kat "
    "kau kaz khm kik kin kir kom kon kor kua kur lao lat lav lim lin lit ltz lub lug mac mah mal "
    "mao mar may mkd mlg mlt mon mri msa mya nau nav nbl nde ndo nep nld nno nob nor nya oci oji "
    "ori orm oss pan per pli pol por pus que roh ron rum run rus sag san sin slk slo slv sme smo "
    "sna snd som sot spa sqi srd srp ssw sun swa swe tah tam tat tel tgk tgl tha tib tir ton tsn "
    "tso tuk tur twi uig ukr urd uzb ven vie vol wel wln wol xho yid yor zha zho zul ";

// ISO 3166-1, with the further codes that browsers name or GeoIP databases give.
constexpr std::string_view country_codes =
    "AC AD AE AF AG AI AL AM AO AP AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO "
    "BQ BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CP CQ CR CU CV CW CX CY CZ DE DG "
    "DJ DK DM DO DZ EA EC EE EG EH ER ES ET EU FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN "
    "GP GQ GR GS GT GU GW GY HK HM HN HR HT HU IC ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG "
    "KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN "
    "MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK "
    "PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST "
    "SV SX SY SZ TA TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG "
    "VI VN VU WF WS XK YE YT ZA ZM ZW ";

// A rule for the first takes a visitor who asks for the second. Norwegian has two written forms,
// and the rest are one language under two codes.
constexpr auto kindred_languages = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"no", "nb"},
    {"no", "nn"},
    {"nb", "no"},
    {"fil", "tl"},
    {"tl", "fil"},
    {"he", "iw"},
    {"id", "in"},
    {"yi", "ji"},
    {"jv", "jw"},
    {"ro", "mo"},
});

bool is_listed(std::string_view list, std::string_view code) {
  while (!list.empty()) {
    if (ascii::take_until(list, ' ') == code) return true;
  }
  return false;
}

// Removes the letters that `text` starts with, and returns them.
std::string_view take_letters(std::string_view& text) {
  const std::string_view letters(text.begin(), std::ranges::find_if_not(text, ascii::is_letter));
  text.remove_prefix(letters.size());
  return letters;
}

}  // namespace

bool is_language_code(std::string_view code) {
  if (code.size() == 3) return !is_listed(longer_language_names, code);
  return is_listed(two_letter_languages, code);
}

bool is_country_code(std::string_view code) {
  return is_listed(country_codes, code);
}

bool takes_language(std::string_view tag, std::string_view accept_language) {
  const std::string_view wanted = take_letters(tag);
  const std::string_view asked = take_letters(accept_language);
  const auto is_this_pair = [&](const auto& pair) {
    return pair.first == wanted && ascii::equal_ignoring_case(pair.second, asked);
  };
  if (!ascii::equal_ignoring_case(wanted, asked) &&
      std::ranges::none_of(kindred_languages, is_this_pair)) {
    return false;
  }
  if (!ascii::equal_ignoring_case(accept_language.substr(0, tag.size()), tag)) return false;
  return accept_language.size() == tag.size() ||
         !ascii::is_alphanumeric(accept_language[tag.size()]);
}

}  // namespace tinyhop::link
